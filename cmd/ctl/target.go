package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/control"
	"brine/pubsub"
	"brine/targeting"
)

// targetFlags say how the TARGET argument is read, and how long to wait for its minions.
type targetFlags struct {
	kinds     map[string]*bool
	delimiter string
	timeout   float64
}

func (t *targetFlags) add(command *cobra.Command) {
	flags := command.Flags()
	t.kinds = map[string]*bool{
		targeting.PCRE:       flags.BoolP("pcre", "E", false, "the target is a regular expression"),
		targeting.List:       flags.BoolP("list", "L", false, "the target is a list of ids, with commas"),
		targeting.Grain:      flags.BoolP("grain", "G", false, "the target is GRAIN:GLOB"),
		targeting.GrainPCRE:  flags.BoolP("grain-pcre", "P", false, "the target is GRAIN:REGEX"),
		targeting.Pillar:     flags.BoolP("pillar", "I", false, "the target is KEY:GLOB in pillar"),
		targeting.PillarPCRE: flags.BoolP("pillar-pcre", "J", false, "the target is KEY:REGEX in pillar"),
		targeting.IPCIDR:     flags.BoolP("ipcidr", "S", false, "the target is an address or a subnet"),
		targeting.Nodegroup:  flags.BoolP("nodegroup", "N", false, "the target is a node group"),
		targeting.Range:      flags.BoolP("range", "R", false, "the target is an expression for the range server"),
		targeting.Compound:   flags.BoolP("compound", cli.FreeShorthand(flags, "C"), false, "the target joins others, as in 'web* and not G@os:Debian'"),
	}
	flags.StringVar(&t.delimiter, "delimiter", targeting.DefaultDelimiter, "what separates the keys of a grain or pillar target")
	flags.Float64VarP(&t.timeout, "timeout", cli.FreeShorthand(flags, "t"), 0, "`seconds` to wait for a minion to take the job; one that runs it is awaited")
}

func (t *targetFlags) request(c *config.Config, target string) (control.Publication, error) {
	kind := targeting.Glob
	for name, chosen := range t.kinds {
		if *chosen && kind != targeting.Glob {
			return control.Publication{}, cli.Usage("choose one kind of target; -C joins several")
		} else if *chosen {
			kind = name
		}
	}
	timeout := cmp.Or(seconds(t.timeout), c.Seconds("timeout"))
	return control.Publication{Job: pubsub.Job{Target: target, TargetKind: kind}, Delimiter: t.delimiter, Timeout: timeout}, nil
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
