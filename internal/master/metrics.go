package master

import (
	"brine/internal/function"
	"brine/internal/master/metrics"
	agent "brine/internal/minion"
	"brine/pubsub"
)

func (m *master) startMetrics() error {
	address := m.config.Text("metrics_address")
	if address == "" {
		return nil
	}
	return metrics.Start(m.ctx, address, metrics.Master{
		Events: &m.events, Store: m.store, Log: m.log, Gauges: m.gauges, IsOpen: m.isOpen,
		Functions: func() function.Catalog { return agent.Functions() },
	})
}

func (m *master) isOpen(jid string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.jobs[jid] != nil
}

func (m *master) gauges() []metrics.Gauge {
	h, err := measureHealth(&operator{master: m}, noArgs{})
	m.logFailure(err)
	deliveries, unstored := m.queues()
	return []metrics.Gauge{
		{Name: "brine_minions_connected", Help: "Minions that take jobs from this master.", Value: h.Minions},
		{Name: "brine_minions_accepted", Help: "Minions with an accepted key.", Value: len(m.keys.Accepted())},
		{Name: "brine_connections_unaccepted", Help: "Connections that have not shown an accepted key.", Value: h.Guests},
		{Name: "brine_jobs_open", Help: "Jobs that have not ended on every target.", Value: h.OpenJobs},
		{Name: "brine_deliveries_queued", Help: "Targets whose job waits for their turn or their return.", Value: deliveries[pubsub.Queued]},
		{Name: "brine_deliveries_sent", Help: "Targets that have yet to acknowledge their job.", Value: deliveries[pubsub.Sent]},
		{Name: "brine_deliveries_running", Help: "Targets that work on their job.", Value: deliveries[pubsub.Running]},
		{Name: "brine_store_writes_waiting", Help: "Writes about jobs that have yet to reach the store.", Value: unstored},
		{Name: "brine_events_waiting", Help: "Events that the reactor and other listeners have yet to read.", Value: m.events.Waiting()},
		{Name: "brine_pillar_renders_running", Help: "Pillars that are being rendered.", Value: len(m.pillars.renders)},
		{Name: "go_goroutines", Help: "Goroutines of the master.", Value: h.Process.Goroutines},
		{Name: "process_open_fds", Help: "Open files of the master.", Value: h.Process.OpenFiles},
		{Name: "process_resident_memory_bytes", Help: "Resident memory of the master.", Value: h.Process.Resident},
		{Name: "process_start_time_seconds", Help: "When the master started, in Unix time.", Value: int(m.started.Unix())},
	}
}

func (m *master) queues() (deliveries map[pubsub.Status]int, unstored int) {
	deliveries = map[pubsub.Status]int{}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, j := range m.jobs {
		unstored += j.unstored
	}
	for _, mn := range m.minions {
		for d := range mn.deliveries {
			deliveries[d.status]++
		}
	}
	return deliveries, unstored
}
