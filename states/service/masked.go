package service

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/service"
	"brine/states"
)

func maskedState() *states.Func {
	return states.Declare(function.Info{
		Name: "service.masked", Doc: "Ensures that systemd cannot start a service. It does not stop one that runs.", Example: "- name: nginx",
	}, func(c *states.Context, a service.MaskArgs) (*states.Change, error) { return mask(c, a, true) })
}

func unmaskedState() *states.Func {
	return states.Declare(function.Info{
		Name: "service.unmasked", Doc: "Ensures that a service is not masked.", Example: "- name: nginx",
	}, func(c *states.Context, a service.MaskArgs) (*states.Change, error) { return mask(c, a, false) })
}

func mask(c *states.Context, a service.MaskArgs, masked bool) (*states.Change, error) {
	s, err := service.Named(c.Host, a.Name)
	if err != nil {
		return nil, err
	}
	if !s.UnderSystemd() {
		return nil, errors.New("Service masking not available on this minion")
	}
	now := s.Masked(a.Runtime)
	if effect, pending := c.Forecast.Lookup(states.Path, s.MaskPath(a.Runtime)); pending {
		now = effect.File != nil && effect.File.Target == os.DevNull
	}
	switch {
	case now != masked:
		return maskChange(s, masked, a.Runtime), nil
	case masked:
		return states.Unchanged("Service %s is already %s", s.Name, maskWord(masked, a.Runtime)), nil
	}
	return states.Unchanged("Service %s was already %s", s.Name, maskWord(masked, a.Runtime)), nil
}

func maskWord(masked, runtime bool) string {
	word := "unmasked"
	if masked {
		word = "masked"
	}
	if runtime {
		return "runtime " + word
	}
	return word
}

func maskChange(s *service.Service, masked, runtime bool) *states.Change {
	changes := value.MapOf(maskWord(true, runtime), value.MapOf("old", !masked, "new", masked))
	effect := states.Effect{Action: states.Remove, Kind: states.Path, Name: s.MaskPath(runtime)}
	if masked {
		effect.Action, effect.File = states.Create, &states.File{Mode: fs.ModeSymlink | fs.ModePerm, User: "root", Group: "root", Target: os.DevNull}
	}
	return &states.Change{
		Comment:   fmt.Sprintf("Service %s would be %s", s.Name, maskWord(masked, runtime)),
		Predicted: changes,
		Effects:   []states.Effect{effect},
		Apply: func() (states.Outcome, error) {
			if err := s.SetMasked(masked, runtime); err != nil {
				return states.Outcome{}, err
			}
			return states.Outcome{Comment: fmt.Sprintf("Service %s was %s", s.Name, maskWord(masked, runtime)), Changes: changes}, nil
		},
	}
}

// unmaskedFirst puts the removal of masks, as far as the arguments ask for it, in front of a change.
func (s *subject) unmaskedFirst(a service.SystemdArgs, change *states.Change) *states.Change {
	for _, runtime := range a.Masks(s.Service) {
		change = both(maskChange(s.Service, false, runtime), change)
	}
	return change
}

// both joins two changes, of which the second may have no step.
func both(first, second *states.Change) *states.Change {
	joined := *first
	joined.Comment = second.Comment + "\n" + first.Comment
	joined.Effects = append(joined.Effects, second.Effects...)
	joined.Apply = func() (states.Outcome, error) {
		outcome, err := first.Apply()
		if err != nil {
			return outcome, err
		}
		next := states.Outcome{Comment: second.Comment}
		if second.Apply != nil {
			next, err = second.Apply()
		}
		outcome.Comment = next.Comment + "\n" + outcome.Comment
		outcome.Changes.Update(next.Changes)
		return outcome, err
	}
	return &joined
}
