package master

import "brine/internal/master/api"

// startServices starts the optional parts of a master.
func (m *master) startServices() error {
	if err := m.startMetrics(); err != nil {
		return err
	}
	if err := m.startReactor(); err != nil {
		return err
	}
	m.startSchedule()
	if m.config.Bool("presence_events") {
		go m.announcePresence()
	}
	return api.Start(m.ctx, m.config, m.sealer, &gateway{master: m}, m.log)
}
