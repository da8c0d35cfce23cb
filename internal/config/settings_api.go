package config

var apiSettings = []setting{}
