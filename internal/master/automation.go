package master

// startAutomation starts what the master does without being asked.
func (m *master) startAutomation() error {
	if err := m.startReactor(); err != nil {
		return err
	}
	m.startSchedule()
	if m.config.Bool("presence_events") {
		go m.announcePresence()
	}
	return nil
}
