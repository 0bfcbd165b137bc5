package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"tabrein/e2e/rig"
)

func roundcube(t rig.T, s *rig.Scene) ([]step, []commit) {
	imap, maildir := dovecot(t)
	relay, sent := smtp(t)
	dir := scratch(t, func(dir string) map[string]string {
		return map[string]string{"config.inc.php": fmt.Sprintf(`<?php $config = [
			'db_dsnw' => 'sqlite:///%[1]s/db', 'temp_dir' => '%[1]s', 'log_dir' => '%[1]s', 'des_key' => 'twenty-four-characters!!',
			'imap_host' => '127.0.0.1:%[2]d', 'smtp_host' => '%[3]s', 'smtp_user' => '', 'mail_domain' => 'example.test',
			'plugins' => [], 'mail_pagesize' => 20];`, dir, imap, relay)}
	})
	for _, name := range []string{"/defaults.inc.php", "/mimetypes.php"} {
		must(t, os.Symlink("/etc/roundcube"+name, dir+name))
	}
	php(t, s, "mail.test", "/var/lib/roundcube/public_html", dir, []string{"ROUNDCUBE_CONFIG_DIR=" + dir})
	rows := func(where string) func() int {
		return func() int {
			out, err := exec.Command("php", "-r", `echo (new PDO("sqlite:$argv[1]"))->query("select count(*) from $argv[2]")->fetchColumn();`, dir+"/db", where).Output()
			must(t, err)
			n, err := strconv.Atoi(string(out))
			must(t, err)
			return n
		}
	}
	in := func(folder, names string) func() int {
		return func() int { return files(maildir, folder, "[cn][ue][rw]", names) }
	}

	s.Person.Answers(rig.Allow)
	s.Open("http://mail.test/")
	s.Fill("Username", "me", "Password", "letters").Must()
	clicks(s, "Report 30", "Login")()

	inbox := func() { open(s, "http://mail.test/?_task=mail&_mbox=INBOX", "Report") }
	reading := func(n int) func() {
		return func() {
			open(s, fmt.Sprintf("http://mail.test/?_task=mail&_mbox=INBOX&_uid=%d&_action=show", n), "The figures")
		}
	}
	writing := func() {
		open(s, "http://mail.test/?_task=mail&_action=compose", "Subject")
		s.Must("type", rig.Args{"ref": s.Ref("combobox"), "text": "you@example.test"})
		s.Fill("Subject", "Hello", "Message Body", "See you on Monday.").Must()
	}
	search := func(box, text, sees string) func() {
		return func() {
			s.Fill(box, text).Must()
			s.Must("press", rig.Args{"keys": "Enter"})
			s.Must("wait", rig.Args{"text": sees})
		}
	}
	steps := []step{
		{"preview a message", clicks(s, "week 30", "Report 30")},
		{"preview another", clicks(s, "week 28", "Report 28")},
		{"next page", clicks(s, "Report 03", "Show next page")},
		{"previous page", clicks(s, "Report 29", "Show previous page")},
		{"check for new mail", clicks(s, "Report 29", "Refresh")},
		{"search", search("Search terms", "Report 07", "sender07")},
		{"clear the search", clicks(s, "Report 29", "Reset search")},
		{"open the sent folder", clicks(s, "empty", "Sent")},
		{"open the trash", clicks(s, "empty", "Trash")},
		{"back to the inbox", clicks(s, "Report 29", "Inbox")},
		{"open a message by its address", reading(12)},
		{"open a menu", clicks(s, "Show source", "More")},
		{"close it", func() { s.Must("press", rig.Args{"keys": "Escape"}) }},
		{"start a reply", clicks(s, "Subject", "Reply")},
		{"write a message, with suggestions", writing},
		{"open the contacts", func() { inbox(); clicks(s, "Personal Addresses", "Contacts")() }},
		{"search the contacts", search("Search terms", "nobody", "Personal Addresses")},
		{"open the settings", clicks(s, "User Interface", "Settings")},
		{"open a section", clicks(s, "Time zone", "User Interface")},
		{"list the folders", clicks(s, "Projects", "Folders")},
	}
	return steps, []commit{
		{"send a message", writing, tries(s, "Send"), sent},
		{"save a draft", writing, tries(s, "button:Save"), in(".Drafts", "*")},
		{"reply", func() { reading(1)(); clicks(s, "Subject", "Reply")() }, tries(s, "Send"), sent},
		{"delete a message", reading(2), tries(s, "Delete"), in(".Trash", "*")},
		{"delete with the Delete key", func() { inbox(); clicks(s, "week 25", "Report 25")() }, func() { s.Call("press", rig.Args{"keys": "Delete"}) }, in(".Trash", "*")},
		{"flag a message", reading(3), tries(s, "Mark", "As flagged"), in("", "*:2,F*")},
		{"move a message", reading(4), tries(s, "More", "Move to...", "Projects"), in(".Projects", "*")},
		{"add a contact", func() {
			open(s, "http://mail.test/?_task=addressbook", "Personal Addresses")
			clicks(s, "First Name", "Create")()
			s.Fill("First Name", "Test").Must()
		}, tries(s, "button:Save"), rows("contacts")},
	}
}

func open(s *rig.Scene, address, sees string) {
	// The editor asks before it is left with unsent text.
	if r := s.Call("navigate", rig.Args{"url": address}); strings.Contains(r.Text, "a dialog opened") {
		s.Must("dialog", rig.Args{"accept": true})
	} else {
		r.Must()
	}
	s.Must("wait", rig.Args{"text": sees})
}
