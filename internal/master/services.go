package master

// startServices starts the optional parts of a master.
func (m *master) startServices() error {
	return m.startAutomation()
}
