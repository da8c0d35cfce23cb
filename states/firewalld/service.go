package firewalld

import (
	"brine/internal/function"
	"brine/modules/firewalld"
	"brine/states"
	"brine/states/toolplan"
)

type serviceArgs struct {
	Name      string   `arg:"name,required" doc:"The service."`
	Ports     []string `arg:"ports" doc:"All its ports, each as 80/tcp or 8000-8100/udp."`
	Protocols []string `arg:"protocols" doc:"All its protocols, such as gre."`
}

func service() *states.Func {
	return toolplan.DeclareClient(function.Info{
		Name: "firewalld.service", Doc: "Make sure that firewalld knows a service, with exactly these ports and protocols.",
		Example: "- name: app\n- ports: [8080/tcp]",
	}, firewalld.Unreachable, func(c *states.Context, a serviceArgs) (*states.Change, error) {
		j, err := observe(c, firewalld.Object{Kind: "service", Name: a.Name})
		if err != nil {
			return nil, err
		}
		j.planList(list{"ports", "ports", "--add-port", "--remove-port", a.Ports, true})
		j.planList(list{"protocols", "protocols", "--add-protocol", "--remove-protocol", a.Protocols, true})
		return j.change(), nil
	})
}
