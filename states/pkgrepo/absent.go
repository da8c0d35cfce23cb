package pkgrepo

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pkgrepo"
	"brine/states"
)

type absentArgs struct {
	repoArgs
	KeyOfPPA bool `arg:"keyid_ppa" doc:"Refused if True: give keyid instead."`
}

func absentState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkgrepo.absent", Lacks: pkgrepo.Lacks, Example: "- name: deb https://vendor.example/apt stable main\n- keyid: 0123ABCD",
		Doc: "Ensures that a package repository is not configured. With keyid, its key is removed along with it.\n" +
			"It takes the arguments of pkgrepo.managed, so that a template can switch between the two.",
	}, absent)
}

func absent(c *states.Context, a absentArgs) (*states.Change, error) {
	if a.KeyOfPPA {
		return nil, errors.New("Brine does not support Salt's argument keyid_ppa; give the key's id as keyid")
	}
	repositories, err := pkgrepo.Open(c.Host, forecastReader(c))
	if err != nil {
		return nil, err
	}
	edit, err := repositories.Remove(a.Name, a.Args)
	if err != nil {
		return nil, failure(a.Name, err)
	}
	if edit.Empty() {
		return states.Unchanged("Package repo %s is absent", a.Name), nil
	}
	keys, err := pkgrepo.RemoveKeys(forecastReader(c), a.IDs)
	if err != nil {
		return nil, err
	}
	return &states.Change{
		Comment: fmt.Sprintf("Package repo '%s' will be removed. %s", a.Name, caveat),
		Effects: effectsOf(slices.Concat(edit.Files, keys.Files)), Opaque: true,
		Apply: func() (states.Outcome, error) { return remove(edit, keys, a) },
	}, nil
}

func remove(edit, keys *pkgrepo.Edit, a absentArgs) (states.Outcome, error) {
	removed, err := edit.Apply()
	if !removed {
		return states.Outcome{}, err
	}
	outcome := states.Outcome{Comment: "Removed repo " + a.Name, Changes: value.MapOf("repo", a.Name)}
	removed, keyErr := keys.Apply()
	if ids := strings.Join(a.IDs, ", "); removed {
		outcome.Comment += ", and keyid " + ids
		outcome.Changes.Set("keyid", value.String(ids))
	}
	return outcome, errors.Join(err, keyErr)
}
