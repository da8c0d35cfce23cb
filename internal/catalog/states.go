package catalog

import (
	"sync"

	"brine/internal/extension"
	"brine/internal/function"
	"brine/states"
	"brine/states/alias"
	"brine/states/alternatives"
	"brine/states/apache"
	"brine/states/archive"
	"brine/states/beacon"
	"brine/states/cmd"
	"brine/states/cron"
	"brine/states/debconf"
	"brine/states/environ"
	"brine/states/event"
	"brine/states/file"
	"brine/states/firewalld"
	"brine/states/gem"
	"brine/states/git"
	"brine/states/grains"
	"brine/states/group"
	"brine/states/host"
	"brine/states/http"
	"brine/states/ini"
	"brine/states/iptables"
	"brine/states/kmod"
	"brine/states/locale"
	"brine/states/module"
	"brine/states/mount"
	"brine/states/mysql"
	"brine/states/npm"
	"brine/states/pip"
	"brine/states/pkg"
	"brine/states/pkgrepo"
	"brine/states/postgres"
	"brine/states/rabbitmq"
	"brine/states/salt"
	"brine/states/schedule"
	"brine/states/service"
	"brine/states/sshauth"
	"brine/states/sshknownhosts"
	"brine/states/supervisord"
	"brine/states/sysctl"
	"brine/states/test"
	"brine/states/timezone"
	"brine/states/user"
	"brine/states/virtualenv"
	"brine/states/webutil"
)

// States returns every state function.
var States = sync.OnceValue(func() *states.Registry {
	return function.OnDemand("state", function.Modules[*states.Func]{
		"alias":               {alias.States},
		"alternatives":        {alternatives.States},
		"apache_conf":         {apache.States},
		"apache_module":       {apache.States},
		"apache_site":         {apache.States},
		"archive":             {archive.States},
		"beacon":              {beacon.States},
		"cmd":                 {cmd.States},
		"cron":                {cron.States},
		"debconf":             {debconf.States},
		"environ":             {environ.States},
		"event":               {event.States},
		"file":                {file.EditStates, file.States},
		"firewalld":           {firewalld.States},
		"gem":                 {gem.States},
		"git":                 {git.States},
		"grains":              {grains.States},
		"group":               {group.States},
		"host":                {host.States},
		"http":                {http.States},
		"ini":                 {ini.States},
		"iptables":            {iptables.States},
		"kmod":                {kmod.States},
		"locale":              {locale.States},
		"module":              {module.States},
		"mount":               {mount.States},
		"mysql_database":      {mysql.States},
		"mysql_grants":        {mysql.States},
		"mysql_user":          {mysql.States},
		"npm":                 {npm.States},
		"pip":                 {pip.States},
		"pkg":                 {pkg.States},
		"pkgrepo":             {pkgrepo.States},
		"postgres_cluster":    {postgres.States},
		"postgres_database":   {postgres.States},
		"postgres_extension":  {postgres.States},
		"postgres_group":      {postgres.States},
		"postgres_privileges": {postgres.States},
		"postgres_schema":     {postgres.States},
		"postgres_tablespace": {postgres.States},
		"postgres_user":       {postgres.States},
		"rabbitmq_plugin":     {rabbitmq.States},
		"rabbitmq_user":       {rabbitmq.States},
		"rabbitmq_vhost":      {rabbitmq.States},
		"salt":                {salt.States},
		"saltutil":            {extension.SyncStates},
		"schedule":            {schedule.States},
		"service":             {service.States},
		"ssh_auth":            {sshauth.States},
		"ssh_known_hosts":     {sshknownhosts.States},
		"supervisord":         {supervisord.States},
		"sysctl":              {sysctl.States},
		"test":                {test.States},
		"timezone":            {timezone.States},
		"user":                {user.States},
		"virtualenv":          {virtualenv.States},
		"webutil":             {webutil.States},
	})
})
