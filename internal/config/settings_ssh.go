package config

var sshSettings = []setting{}
