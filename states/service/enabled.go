package service

import (
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/modules/service"
	"brine/states"
)

type bootArgs struct {
	Name string `arg:"name,required" doc:"The service, or any unit of systemd."`
	service.SystemdArgs
}

func enabledState() *states.Func {
	return states.Declare(function.Info{
		Name: "service.enabled", Doc: "Ensures that a service starts at boot, whether or not it runs now.", Example: "- name: nginx",
	}, func(c *states.Context, a bootArgs) (*states.Change, error) { return boot(c, a, true) })
}

func disabledState() *states.Func {
	return states.Declare(function.Info{
		Name: "service.disabled", Doc: "Ensures that a service does not start at boot, whether or not it runs now.", Example: "- name: nginx",
	}, func(c *states.Context, a bootArgs) (*states.Change, error) { return boot(c, a, false) })
}

const asDesired = "in the desired state"

func boot(c *states.Context, a bootArgs, enable bool) (*states.Change, error) {
	s, err := observe(c, a.Name, "", a.NoBlock)
	switch {
	case err != nil:
		return nil, err
	case !s.Available && enable:
		return nil, s.missing()
	case !s.Available:
		return s.absent()
	case !s.bootDiffers(&enable):
		return s.unmaskedFirst(a.SystemdArgs, states.Unchanged("%s", s.bootKept(enable, asDesired))), nil
	}
	return s.unmaskedFirst(a.SystemdArgs, s.bootChange(enable)), nil
}

func bootWord(enable bool) string {
	if enable {
		return "enabled"
	}
	return "disabled"
}

func (s *subject) bootDiffers(enable *bool) bool {
	return enable != nil && *enable != s.Enabled && !s.Static
}

// bootKept is the comment for a service that starts at boot as asked, and is now in some condition.
func (s *subject) bootKept(enable bool, condition string) string {
	if s.Static && !enable {
		return fmt.Sprintf("Service %s is static, so only other units start it, and is %s", s.Name, condition)
	}
	return fmt.Sprintf("Service %s is already %s, and is %s", s.Name, bootWord(enable), condition)
}

func (s *subject) bootChange(enable bool) *states.Change {
	return &states.Change{
		Comment: fmt.Sprintf("Service %s set to be %s", s.Name, bootWord(enable)),
		Effects: s.leaving(s.Running, &enable),
		Apply:   func() (states.Outcome, error) { return s.setBoot(enable, asDesired) },
	}
}

func (s *subject) setBoot(enable bool, condition string) (states.Outcome, error) {
	action, goal := service.Enable, "start"
	if !enable {
		action, goal = service.Disable, "not start"
	}
	err := s.doUntil(action, 0, func(after service.Status) bool { return after.Enabled == enable || after.Static })
	if err != nil {
		return states.Outcome{}, fmt.Errorf("Failed when setting service %s to %s at boot: %w", s.Name, goal, err)
	}
	comment := fmt.Sprintf("Service %s has been %s, and is %s", s.Name, bootWord(enable), condition)
	return states.Outcome{Comment: comment, Changes: s.changed(true)}, nil
}

// doUntil carries out an action, and after a delay checks that it has had its effect.
func (s *subject) doUntil(action service.Action, delay float64, done func(service.Status) bool) error {
	if err := s.doAndWait(action, delay); err != nil {
		return err
	}
	after, err := s.Service.Status()
	if err == nil && !done(after) {
		return errors.New("the init system reported no error, but the service is as it was")
	}
	return err
}
