package adopt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/cron"
	"brine/modules/service"
	"brine/modules/sysctl"
)

func (d *describer) pkg(name string) error {
	version, err := d.host.Call("pkg.version", function.Positional(name))
	if text, _ := version.(value.String); err == nil && text == "" {
		return fmt.Errorf("the package %s is not installed", name)
	}
	d.add("pkg.installed", name)
	return err
}

func (d *describer) service(name string) error {
	s, err := service.Named(d.host, name)
	if err != nil {
		return err
	}
	status, err := s.Status()
	if err == nil && !status.Available {
		return fmt.Errorf("there is no service %s", name)
	}
	item := d.add("service.dead", name)
	if status.Running {
		item.Function = "service.running"
	}
	if !status.Static {
		item.Args.Set("enable", value.Bool(status.Enabled))
	}
	return err
}

// crontab takes one with lines written by hand as a whole, because cron.present would add each of them again.
func (d *describer) crontab(user string) error {
	content, err := cron.Read(d.host, user)
	if err != nil {
		return err
	}
	if found := d.secretIn("", []byte(content)); found != "" {
		return fmt.Errorf("the crontab of %s holds %s; move that to a file which the job reads", user, found)
	}
	tab := cron.Parse(content)
	if slices.ContainsFunc(slices.Concat(tab.Pre, tab.Rest), isEntry) {
		d.add("cron.file", user, "user", user).Content = []byte(content)
		return nil
	}
	if len(tab.Env)+len(tab.Jobs) == 0 {
		return fmt.Errorf("%s has no cron jobs", user)
	}
	for _, variable := range tab.Env {
		d.add("cron.env_present", variable.Name, "user", user, "value", variable.Value)
	}
	for _, job := range tab.Jobs {
		describeJob(job, d.add("cron.present", job.Command, "user", user, "identifier", nil).Args)
	}
	return nil
}

func isEntry(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#'
}

func describeJob(job cron.Job, args *value.Map) {
	set := func(key, text string) {
		if text != "" && text != "*" {
			args.Set(key, value.String(text))
		}
	}
	set("identifier", job.Identifier)
	set("special", job.Special)
	for i, key := range []string{"minute", "hour", "daymonth", "month", "dayweek"} {
		set(key, job.Times[i])
	}
	if job.Comment != nil {
		set("comment", *job.Comment)
	}
	if job.Disabled {
		args.Set("commented", value.Bool(true))
	}
}

// sysctl names the file that records the value already, if there is one.
func (d *describer) sysctl(name string) error {
	live, err := sysctl.Named{Name: name}.Get()
	if err != nil {
		return err
	}
	setting := sysctl.Setting{Named: sysctl.Named{Name: name}, Value: strings.Join(strings.Fields(live), " ")}
	item := d.add("sysctl.present", name, "value", setting.Value)
	files, _ := filepath.Glob("/etc/sysctl.d/*.conf") // the pattern is sound
	for _, path := range append(files, "/etc/sysctl.conf") {
		content, _ := os.ReadFile(path) // what cannot be read records nothing
		if after, err := setting.Record(string(content)); err == nil && after == string(content) {
			item.Args.Set("config", value.String(path))
		}
	}
	return nil
}
