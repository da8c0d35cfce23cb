package validate

import (
	"errors"
	"slices"
	"strings"
	"syscall"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

// placeholder stands in for the result of a function that is not run.
const placeholder = "known-after-apply"

// otherStandIns are tried when there are errors. One that goes away with them came from the placeholder.
var otherStandIns = []string{"other", "", "1"}

const dependsOnGuess = "This may be because a function was not run, so what depends on it is not checked."

// intercept runs no function that may change the host. A function that looks
// at the host may fail here and not on the minion, so its failure is no error.
func (p *pass) intercept(h *modules.Host, f *modules.Func, args function.Args) (value.Value, error) {
	if f.Effect == function.Writes {
		if err := f.Check(args); err != nil {
			return nil, err
		}
		return p.guess(f, source.Errorf(args.Pos, "%s was not run, as it may change the host", f.Name)), nil
	}
	result, err := f.Call(h, args)
	if _, exited := errors.AsType[modules.Exit](err); err == nil || exited || f.Check(args) != nil {
		return result, err
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return p.guess(f, source.Errorf(args.Pos, "%s gave no result, as it needs the cache or the master", f.Name)), nil
	}
	if f.Effect == function.Reads {
		return p.guess(f, source.Errorf(args.Pos, "%s failed on this host: %w", f.Name, err)), nil
	}
	return result, err
}

// guess returns the stand-in, in the shape of the function's result.
func (p *pass) guess(f *modules.Func, why *source.Error) value.Value {
	p.add(why, source.Pos{}).soften("A placeholder took the place of its result.")
	p.guessed, p.guesses = true, append(p.guesses, why.Pos)
	if strings.HasPrefix(f.Name, "mine.") {
		return value.NewMap(0)
	}
	p.usedStandIn = true
	status := value.Int(0)
	if p.standIn != placeholder {
		status = 1
	}
	switch {
	case strings.HasSuffix(f.Name, "retcode"):
		return status
	case strings.HasPrefix(f.Name, "cmd.") && (strings.HasSuffix(f.Name, "_all") || f.Name == "cmd.script"):
		return value.MapOf("pid", 1, "retcode", status, "stdout", p.standIn, "stderr", "")
	}
	return value.String(p.standIn)
}

// excuseForData softens a template's fault that its data has caused, if that data may not be the real one.
func (p *pass) excuseForData(f *finding) {
	if _, ofData := errors.AsType[jinja.DataError](f.err); !ofData {
		return
	}
	fault := f.fault()
	involved := append(slices.Clip(fault.Chain), fault.Pos)
	mayReach := func(guess source.Pos) bool {
		return !strings.HasSuffix(guess.File, ".sls") || slices.ContainsFunc(involved, func(pos source.Pos) bool { return pos.File == guess.File })
	}
	switch {
	case slices.ContainsFunc(p.guesses, mayReach):
		f.soften(dependsOnGuess)
	case p.pillarUnsure != "" && !p.inPillar:
		f.soften(p.pillarUnsure)
	case p.forOthers:
		f.soften("The top file gives this to other minions, whose grains and pillar may differ. Check it with --minion.")
	}
}

// excuseByContrast softens each error that another pass did not find, although it compiled as much.
func (p *pass) excuseByContrast(other *pass) {
	ours, theirs, stoppedShort := p.identities(), other.identities(), map[string]bool{}
	stoppedToo := map[string]bool{}
	for _, f := range p.findings {
		stoppedToo[f.group] = stoppedToo[f.group] || f.losesData && !theirs[f.identity()]
	}
	for _, f := range other.findings {
		stoppedShort[f.group] = stoppedShort[f.group] || f.losesData && !ours[f.identity()] && !stoppedToo[f.group]
	}
	for _, f := range p.findings {
		if !theirs[f.identity()] && !stoppedShort[f.group] && (f.inPillar || !stoppedShort["pillar"]) {
			f.soften(dependsOnGuess)
		}
	}
}

func (p *pass) identities() map[identity]bool {
	all := make(map[identity]bool, len(p.findings))
	for _, f := range p.findings {
		all[f.identity()] = true
	}
	return all
}
