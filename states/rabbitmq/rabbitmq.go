// Package rabbitmq holds the states of RabbitMQ's users, virtual hosts and
// plugins. It may import states, toolplan and modules.
package rabbitmq

import (
	"fmt"
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/rabbitmq"
	"brine/states"
	"brine/states/toolplan"
)

type nameArgs struct {
	Name string `arg:"name,required" doc:"Its name."`
	rabbitmq.Node
}

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{
		declare("rabbitmq_user.present", "Make sure that RabbitMQ has a user.", "- name: app\n- password: {{ pillar.mq_password }}\n- perms:\n  - /: ['.*', '.*', '.*']", userPresent),
		declare("rabbitmq_user.absent", "Make sure that RabbitMQ lacks a user.", "- name: guest", userAbsent),
		declare("rabbitmq_vhost.present", "Make sure that RabbitMQ has a virtual host.", "- name: /app", vhostPresent),
		declare("rabbitmq_vhost.absent", "Make sure that RabbitMQ lacks a virtual host.", "- name: /old", vhostAbsent),
		declare("rabbitmq_plugin.enabled", "Make sure that a plugin of RabbitMQ is enabled.", "- name: rabbitmq_management", pluginEnabled),
		declare("rabbitmq_plugin.disabled", "Make sure that a plugin of RabbitMQ is disabled.", "- name: rabbitmq_management", pluginDisabled),
	}
}

func declare[A any](name, doc, example string, observe func(*states.Context, A) (*states.Change, error)) *states.Func {
	return toolplan.DeclareClient(function.Info{Name: name, Doc: doc, Example: example}, rabbitmq.Unreachable, observe)
}

// step fills the name into the comments.
func (a nameArgs) step(would, did string, changes *value.Map, run func() error) *states.Change {
	return toolplan.Step{Would: fmt.Sprintf(would, a.Name), Did: fmt.Sprintf(did, a.Name), Predicted: changes, Changes: changes}.By(run)
}

func vhostPresent(c *states.Context, a nameArgs) (*states.Change, error) {
	if names, err := a.VHosts(c.Host); err != nil || slices.Contains(names, a.Name) {
		return states.Unchanged("Virtual Host '%s' already exists.", a.Name), err
	}
	return a.step("Virtual Host '%s' will be created.", "Virtual Host '%s' was created.", value.MapOf("old", "", "new", a.Name),
		func() error { return a.Control(c.Host, "add_vhost", a.Name) }), nil
}

func vhostAbsent(c *states.Context, a nameArgs) (*states.Change, error) {
	if names, err := a.VHosts(c.Host); err != nil || !slices.Contains(names, a.Name) {
		return states.Unchanged("Virtual Host '%s' is not present.", a.Name), err
	}
	return a.step("Virtual Host '%s' will be removed.", "Virtual Host '%s' was removed.", value.MapOf("old", a.Name, "new", ""),
		func() error { return a.Control(c.Host, "delete_vhost", a.Name) }), nil
}

func pluginEnabled(c *states.Context, a nameArgs) (*states.Change, error) {
	if names, err := a.Plugins(c.Host); err != nil || slices.Contains(names, a.Name) {
		return states.Unchanged("Plugin '%s' is already enabled.", a.Name), err
	}
	return a.step("Plugin '%s' is set to be enabled.", "Plugin '%s' was enabled.", value.MapOf("old", "", "new", a.Name),
		func() error { return a.SwitchPlugin(c.Host, "enable", a.Name) }), nil
}

func pluginDisabled(c *states.Context, a nameArgs) (*states.Change, error) {
	if names, err := a.Plugins(c.Host); err != nil || !slices.Contains(names, a.Name) {
		return states.Unchanged("Plugin '%s' is already disabled.", a.Name), err
	}
	return a.step("Plugin '%s' is set to be disabled.", "Plugin '%s' was disabled.", value.MapOf("old", a.Name, "new", ""),
		func() error { return a.SwitchPlugin(c.Host, "disable", a.Name) }), nil
}
