package firewalld

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/modules/firewalld"
	"brine/states"
	"brine/states/toolplan"
)

type presentArgs struct {
	Name            string   `arg:"name,required" doc:"The zone."`
	BlockICMP       []string `arg:"block_icmp" doc:"ICMP types to block."`
	PruneBlockICMP  bool     `arg:"prune_block_icmp" doc:"Block no others."`
	Default         bool     `arg:"default" doc:"Make it the default zone."`
	Masquerade      bool     `arg:"masquerade" doc:"Masquerade. If false, masquerading is switched off."`
	Ports           []string `arg:"ports" doc:"Ports to open, each as 80/tcp or 8000-8100/udp."`
	PrunePorts      bool     `arg:"prune_ports" doc:"Close the others."`
	Forwards        []string `arg:"port_fwd" doc:"Ports to forward, each as FROM:TO:PROTOCOL or FROM:TO:PROTOCOL:ADDRESS."`
	PruneForwards   bool     `arg:"prune_port_fwd" doc:"Forward no others."`
	Services        []string `arg:"services" doc:"Services to allow."`
	PruneServices   bool     `arg:"prune_services" doc:"Allow no others."`
	Interfaces      []string `arg:"interfaces" doc:"Interfaces to move into the zone."`
	PruneInterfaces bool     `arg:"prune_interfaces" doc:"Take the others out."`
	Sources         []string `arg:"sources" doc:"Addresses and networks that belong to the zone."`
	PruneSources    bool     `arg:"prune_sources" doc:"Take the others out."`
	RichRules       []string `arg:"rich_rules" doc:"Rich rules, with their parts in the order in which firewall-cmd lists them."`
	PruneRichRules  bool     `arg:"prune_rich_rules" doc:"Remove the others."`
}

func present() *states.Func {
	return toolplan.DeclareClient(function.Info{
		Name: "firewalld.present", Doc: "Make sure that a zone of firewalld exists and has these settings.",
		Example: "- name: public\n- services: [http, https]\n- ports: [8080/tcp]",
	}, firewalld.Unreachable, func(c *states.Context, a presentArgs) (*states.Change, error) {
		forwards, err := spellForwards(a.Forwards)
		if err != nil {
			return nil, err
		}
		j, err := observe(c, firewalld.Object{Kind: "zone", Name: a.Name})
		if err != nil {
			return nil, err
		}
		j.planMasquerade(a.Masquerade)
		j.planList(list{"icmp_types", "icmp-blocks", "--add-icmp-block", "--remove-icmp-block", a.BlockICMP, a.PruneBlockICMP})
		j.planList(list{"ports", "ports", "--add-port", "--remove-port", a.Ports, a.PrunePorts})
		j.planList(list{"port_fwd", "forward-ports", "--add-forward-port", "--remove-forward-port", forwards, a.PruneForwards})
		j.planList(list{"services", "services", "--add-service", "--remove-service", a.Services, a.PruneServices})
		j.planList(list{"interfaces", "interfaces", "--change-interface", "--remove-interface", a.Interfaces, a.PruneInterfaces})
		j.planList(list{"sources", "sources", "--add-source", "--remove-source", a.Sources, a.PruneSources})
		j.planList(list{"rich_rules", "rich rules", "--add-rich-rule", "--remove-rich-rule", a.RichRules, a.PruneRichRules})
		if a.Default {
			err = j.planDefault() // last, so that no connection meets a zone that is half made
		}
		return j.change(), err
	})
}

func spellForwards(given []string) (spelt []string, err error) {
	for _, forward := range given {
		parts := append(strings.SplitN(forward, ":", 4), "")
		if len(parts) < 4 {
			return nil, fmt.Errorf("port_fwd: write %s as FROM:TO:PROTOCOL, such as 80:8080:tcp", forward)
		}
		spelt = append(spelt, fmt.Sprintf("port=%s:proto=%s:toport=%s:toaddr=%s", parts[0], parts[2], parts[1], parts[3]))
	}
	return spelt, nil
}

func (j *job) planMasquerade(wanted bool) {
	if wanted == slices.Contains(j.settings["masquerade"], "yes") {
		return
	}
	option, done := "--remove-masquerade", "Masquerading successfully disabled."
	if wanted {
		option, done = "--add-masquerade", "Masquerading successfully set."
	}
	j.steps.Add("masquerade", "", done, func() error { return j.Change(j.c.Host, option) })
}

func (j *job) planDefault() error {
	old, err := firewalld.Run(j.c.Host, "--get-default-zone")
	if err != nil || old == j.Name {
		return err
	}
	j.steps.Add("default", old, j.Name, func() error {
		err := j.reload()
		if err == nil {
			_, err = firewalld.Run(j.c.Host, "--set-default-zone="+j.Name)
		}
		return err
	})
	return nil
}
