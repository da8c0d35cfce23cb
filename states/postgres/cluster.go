package postgres

import (
	"fmt"
	"strings"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/postgres"
	"brine/states"
	"brine/states/toolplan"
)

const cluster states.Kind = "postgres cluster"

type clusterArgs struct {
	Version string `arg:"version,required" doc:"The major version of PostgreSQL."`
	Name    string `arg:"name,required" doc:"The cluster's name, such as main."`
}

type newClusterArgs struct {
	clusterArgs
	Port             string `arg:"port" doc:"The port; by default, the next free one."`
	Encoding         string `arg:"encoding" doc:"The encoding of a new cluster."`
	Locale           string `arg:"locale" doc:"The locale of a new cluster."`
	DataDir          string `arg:"datadir" doc:"The folder of the data."`
	AllowGroupAccess bool   `arg:"allow_group_access" doc:"Let the owner's group read a new cluster's files."`
	DataChecksums    bool   `arg:"data_checksums" doc:"Keep checksums of a new cluster's pages."`
	WALSegmentSize   string `arg:"wal_segsize" doc:"The size of a new cluster's WAL segments, in megabytes."`
}

func clusterPresent() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "postgres_cluster.present", Doc: "Ensures that a cluster exists, with Debian's pg_createcluster.", Example: "- name: main\n- version: 15",
	}, func(c *states.Context, a newClusterArgs) (*states.Change, error) {
		now, found, err := a.find(c)
		switch {
		case err != nil:
			return nil, err
		case now != nil && (differs(a.Port, now.port) || differs(a.DataDir, now.dataDir)):
			return nil, fmt.Errorf("Cluster %s has wrong parameters: its port is %s and its data is in %s, which this state cannot change", a.id(), now.port, now.dataDir)
		case found:
			return states.Unchanged("Cluster %s is already present", a.id()), nil
		}
		step := creation("Cluster", a.id(), states.Effect{Action: states.Create, Kind: cluster, Name: a.id()})
		step.Opaque = true
		return step.By(func() error {
			_, err := c.Exec("pg_createcluster", a.words()...)
			return err
		}), nil
	})
}

func (a newClusterArgs) words() []string {
	var words argv.List
	words.Set("--port", a.Port)
	words.Set("--encoding", a.Encoding)
	words.Set("--locale", a.Locale)
	words.Set("--datadir", a.DataDir)
	words.Add(a.Version, a.Name, "--") // the rest is for initdb
	words.AddIf(a.AllowGroupAccess, "--allow-group-access")
	words.AddIf(a.DataChecksums, "--data-checksums")
	words.Set("--wal-segsize", a.WALSegmentSize)
	return words
}

func clusterAbsent() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "postgres_cluster.absent", Doc: "Ensures that a cluster does not exist: stops it, and deletes its data.", Example: "- name: main\n- version: 15",
	}, func(c *states.Context, a clusterArgs) (*states.Change, error) {
		now, found, err := a.find(c)
		if !found {
			return states.Unchanged("Cluster %s is not present, so it cannot be removed", a.id()), err
		}
		step := removal("Cluster", a.id(), states.Effect{Action: states.Remove, Kind: cluster, Name: a.id()})
		step.Changes = value.MapOf(a.Name, "Absent")
		change := step.By(func() error {
			_, err := c.Exec("pg_dropcluster", "--stop", a.Version, a.Name)
			return err
		})
		if now != nil {
			change.Effects = append(change.Effects, states.Effect{Action: states.Remove, Kind: states.Path, Name: now.dataDir})
			change.Collateral = &states.Collateral{Kind: states.PostgresDatabase, Names: func() ([]string, error) { return now.databases(c) }}
		}
		return change, nil
	})
}

func (a clusterArgs) id() string { return a.Version + "/" + a.Name }

type clusterPlace struct{ port, dataDir string }

// databases asks the cluster itself, whatever server the settings name.
func (p clusterPlace) databases(c *states.Context) ([]string, error) {
	client, err := postgres.Connection{Host: "/var/run/postgresql", Port: p.port, User: "postgres", DB: "template1"}.Open(c.Host)
	if err != nil {
		return nil, err
	}
	all, err := client.Databases()
	return all.Names(), err
}

// find says whether the cluster exists. Its place is nil if only a pending step makes it.
func (a clusterArgs) find(c *states.Context) (*clusterPlace, bool, error) {
	if err := argv.CheckOperands(a.Version, a.Name); err != nil {
		return nil, false, err
	}
	if effect, pending := c.Forecast.Lookup(cluster, a.id()); pending {
		return nil, effect.Action != states.Remove, nil
	}
	listing, err := c.Exec("pg_lsclusters", "--no-header")
	for line := range strings.Lines(listing) {
		// version, name, port, status, owner, data, log
		if f := strings.Fields(line); len(f) > 5 && f[0] == a.Version && f[1] == a.Name {
			return &clusterPlace{port: f[2], dataDir: f[5]}, true, nil
		}
	}
	return nil, false, err
}
