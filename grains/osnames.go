package grains

import (
	"slices"
	"strings"
)

// osNames gives the os grain by how a distribution's name starts. The first that fits holds.
var osNames = []struct{ prefix, os string }{
	{"Red Hat Enterprise", "RedHat"},
	{"RedHatEnterprise", "RedHat"},
	{"Oracle", "OEL"},
	{"Enterprise Linux", "OEL"},
	{"AlmaLinux", "AlmaLinux"},
	{"CloudLinux", "CloudLinux"},
	{"Scientific", "ScientificLinux"},
	{"Amazon", "Amazon"},
	{"Alibaba Cloud", "Alinux"},
	{"Fedora Remix", "Fedora"},
	{"SLES Expanded", "RES"},
	{"SLES", "SUSE"},
	{"Linux Mint", "Mint"},
	{"Pop!_OS", "Pop"},
	{"Univention", "Univention"},
	{"Astra Linux (Orel)", "AstraLinuxCE"},
	{"Astra Linux (Smolensk)", "AstraLinuxSE"},
	{"Gentoo", "Gentoo"},
	{"Manjaro", "Manjaro"},
	{"void", "Void"},
}

// osName is the distribution's name without the word Linux, unless Salt has one of its own.
func osName(fullname string) string {
	for _, known := range osNames {
		if strings.HasPrefix(fullname, known.prefix) {
			return known.os
		}
	}
	words := slices.DeleteFunc(strings.Fields(fullname), func(word string) bool {
		return strings.EqualFold(word, "Linux") || strings.EqualFold(word, "GNU/Linux")
	})
	if len(words) == 0 {
		return fullname
	}
	return strings.Join(words, " ")
}

// familyOf places the distributions whose os-release may not say what they are like.
func familyOf(os string) string {
	switch os {
	case "Debian", "Ubuntu", "Mint", "Raspbian", "Devuan", "Kali", "Deepin", "Cumulus", "Univention", "TurnKey":
		return "Debian"
	case "RedHat", "Fedora", "CentOS", "CentOS Stream", "Amazon", "OEL", "ScientificLinux", "ALT", "XCP-ng", "XenServer",
		"RES", "VMware Photon OS":
		return "RedHat"
	case "SUSE":
		return "Suse"
	case "Manjaro":
		return "Arch"
	case "Mageia":
		return os
	}
	return ""
}

func familyLike(ids string) string {
	for id := range strings.FieldsSeq(ids) {
		switch id {
		case "debian", "ubuntu":
			return "Debian"
		case "rhel", "fedora", "centos":
			return "RedHat"
		case "suse", "opensuse":
			return "Suse"
		case "arch":
			return "Arch"
		case "gentoo":
			return "Gentoo"
		case "alpine":
			return "Alpine"
		}
	}
	return ""
}
