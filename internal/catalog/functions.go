// Package catalog lists the packages that declare each module's execution
// functions and states. It may import highstate, states and modules.
package catalog

import (
	"brine/internal/adopt"
	"brine/internal/extension"
	"brine/internal/function"
	"brine/internal/highstate"
	"brine/modules"
	"brine/modules/aliases"
	"brine/modules/alternatives"
	"brine/modules/apache"
	"brine/modules/archive"
	"brine/modules/beacons"
	"brine/modules/cmd"
	"brine/modules/config"
	"brine/modules/cp"
	"brine/modules/cron"
	"brine/modules/data"
	"brine/modules/debconf"
	"brine/modules/defaults"
	"brine/modules/disk"
	"brine/modules/dns"
	"brine/modules/environ"
	"brine/modules/event"
	"brine/modules/file"
	"brine/modules/firewalld"
	"brine/modules/gem"
	"brine/modules/git"
	"brine/modules/grains"
	"brine/modules/group"
	"brine/modules/hashutil"
	"brine/modules/hosts"
	"brine/modules/http"
	"brine/modules/ini"
	"brine/modules/iptables"
	"brine/modules/key"
	"brine/modules/kmod"
	"brine/modules/locale"
	"brine/modules/log"
	"brine/modules/match"
	"brine/modules/mine"
	"brine/modules/mount"
	"brine/modules/mysql"
	"brine/modules/network"
	"brine/modules/npm"
	"brine/modules/pillar"
	"brine/modules/pip"
	"brine/modules/pkg"
	"brine/modules/pkgrepo"
	"brine/modules/postgres"
	"brine/modules/provider"
	"brine/modules/ps"
	"brine/modules/rabbitmq"
	"brine/modules/random"
	"brine/modules/runner"
	"brine/modules/saltversion"
	"brine/modules/schedule"
	"brine/modules/sdb"
	"brine/modules/service"
	"brine/modules/shadow"
	"brine/modules/slsutil"
	"brine/modules/ssh"
	"brine/modules/status"
	"brine/modules/supervisord"
	"brine/modules/sys"
	"brine/modules/sysctl"
	"brine/modules/system"
	"brine/modules/test"
	"brine/modules/timezone"
	"brine/modules/user"
	"brine/modules/virtualenv"
)

// Functions returns every execution function that needs no minion.
func Functions() *modules.Registry { return FunctionsWith(func() []*modules.Func { return nil }) }

// FunctionsWith returns every execution function, with a minion's own.
func FunctionsWith(own func() []*modules.Func) *modules.Registry {
	stateRuns := func() []*modules.Func { return highstate.Functions(States) }
	return function.OnDemand("function", function.Modules[*modules.Func]{
		"aliases":      {aliases.Functions},
		"alternatives": {alternatives.Functions},
		"apache":       {apache.Functions},
		"archive":      {archive.Functions},
		"beacons":      {beacons.Functions},
		"cmd":          {cmd.Functions},
		"config":       {config.Functions},
		"cp":           {cp.Functions, own},
		"cron":         {cron.Functions},
		"data":         {data.Functions},
		"debconf":      {debconf.Functions},
		"defaults":     {defaults.Functions},
		"dig":          {dns.Functions},
		"disk":         {disk.Functions},
		"dnsutil":      {dns.Functions},
		"environ":      {environ.Functions},
		"event":        {event.Functions},
		"file":         {file.EditFunctions, file.Functions},
		"firewalld":    {firewalld.Functions},
		"gem":          {gem.Functions},
		"git":          {git.Functions},
		"grains":       {grains.Functions},
		"group":        {group.Functions},
		"hashutil":     {hashutil.Functions},
		"hosts":        {hosts.Functions},
		"http":         {http.Functions},
		"ini":          {ini.Functions},
		"iptables":     {iptables.Functions},
		"jinja":        {slsutil.JinjaFunctions},
		"key":          {key.Functions},
		"kmod":         {kmod.Functions},
		"locale":       {locale.Functions},
		"log":          {log.Functions},
		"match":        {match.Functions},
		"mine":         {mine.Functions},
		"mount":        {mount.Functions},
		"mysql":        {mysql.Functions},
		"network":      {network.Functions, system.Functions},
		"npm":          {npm.Functions},
		"pillar":       {pillar.Functions},
		"pip":          {pip.Functions},
		"pkg":          {pkg.Functions, pkgrepo.Functions},
		"postgres":     {postgres.Functions},
		"ps":           {ps.Functions},
		"rabbitmq":     {rabbitmq.Functions},
		"random":       {random.Functions},
		"salt_version": {saltversion.Functions},
		"saltutil":     {runner.Functions, extension.Functions, own},
		"schedule":     {schedule.Functions},
		"sdb":          {sdb.Functions},
		"service":      {service.Functions},
		"shadow":       {shadow.Functions},
		"slsutil":      {slsutil.Functions},
		"ssh":          {ssh.Functions},
		"state":        {stateRuns, adopt.Functions, own},
		"status":       {status.Functions},
		"supervisord":  {supervisord.Functions},
		"sys":          {sys.Functions},
		"sysctl":       {sysctl.Functions},
		"system":       {system.Functions},
		"test":         {provider.Functions, test.Functions},
		"timezone":     {timezone.Functions},
		"user":         {user.Functions},
		"virtualenv":   {virtualenv.Functions},
	})
}
