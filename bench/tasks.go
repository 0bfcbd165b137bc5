package main

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"tabrein/e2e/rig"
)

func tasks(b *bench) {
	b.task("Apply for a job, 9 steps", ahead(4), ahead(2), ahead(1), apply)
	b.task("Search and compare, 11 steps", ahead(4), ahead(2), ahead(1), compare)
	b.task("Edit in an admin app, 10 steps", ahead(4), ahead(2), ahead(1), edit)
}

func (b *bench) task(title string, tokens, time, calls goal, steps func(*driver)) {
	lines := []*line{b.line(title, "tokens", tokens), b.line(title, "ms", time), b.line(title, "calls", calls)}
	b.prepare(b.drivers, func(*driver) {})
	b.interleave(b.drivers, b.rounds, lines, func(d *driver) []float64 {
		b.product.Web.Forget()
		cost := d.billed(func() { steps(d) })
		return []float64{b.tokens.count(cost.text), cost.ms, cost.calls}
	})
}

func apply(d *driver) {
	const resume, why = "Seven years of Go and SQL.", "I have run forecasting services for seven years."
	path := d.b.product.AddFile("resume.txt", []byte(resume))

	d.open("http://jobs.test/", need{controls, "Keywords"})
	d.fill(need{}, "Keywords", "backend")
	d.click("Search", need{controls, "Found 4 results"})
	d.click("Backend Engineer", need{content, "Apply for this job"})
	d.fill(need{}, "First name", "Sam", "Last name", "Sample", "Email", "sam@example.org", "Phone", "+1 202 555 0142",
		"Country", "Canada", "Remote", true, "Why this role?", why, "Keep me in mind for other roles", true)
	d.hands.upload(d.control("Resume"), path)
	d.click("Years of experience", need{controls, "6 to 10"})
	d.click("6 to 10", need{})
	d.click("Submit application", need{content, "Application received"})

	body := only(d, "jobs.test/practice/submit").Body
	for _, value := range []string{"Sam", "Sample", "sam@example.org", "+1 202 555 0142", "Canada", "Remote", why, "Yes", resume, "6 to 10"} {
		if !strings.Contains(body, "\r\n\r\n"+value+"\r\n") {
			d.b.t.Fatalf("the application lacks %q:\n%s", value, body)
		}
	}
}

func only(d *driver, route string) rig.Request {
	got := d.b.product.Web.Got(route)
	if len(got) != 1 {
		d.b.t.Fatalf("%s got %d requests, want 1", route, len(got))
	}
	return got[0]
}

var weight = regexp.MustCompile(`(\d+) grams`)

// compare buys the lightest of three tents, by the weights that the product showed.
func compare(d *driver) {
	d.open("http://store.test/", need{controls, "Keywords"})
	d.fill(need{}, "Keywords", "tent")
	d.click("Search", need{controls, "Found 4 results"})
	lightest, least := "", 0
	for _, tent := range []string{"Alder tent", "Cedar tent", "Birch tent"} {
		grams, _ := strconv.Atoi(weight.FindStringSubmatch(d.click(tent, need{content, " grams"}))[1])
		if lightest == "" || grams < least {
			lightest, least = tent, grams
		}
		d.click("Back to results", need{controls, "Found 4 results"})
	}
	d.click(lightest, need{controls, "Add to cart"})
	d.click("Add to cart", need{content, "Added to your cart"})
	d.b.received("store.test/cart", url.Values{"id": {"2"}})
}

func edit(d *driver) {
	d.open("http://admin.test/", need{controls, "Tables"})
	d.click("Tables", need{controls, "Showing 1 to"})
	var want []url.Values
	for _, change := range [][3]string{{"Tiger Nixon", "Chief Architect", "Oslo"}, {"Yuri Berry", "Head of Brand", "Lisbon"}} {
		name, position, office := change[0], change[1], change[2]
		d.fill(need{known, "Edit " + name}, "Search:", name)
		d.click("Edit "+name, need{controls, "Save changes"})
		d.fill(need{}, "New position", position, "New office", office)
		d.click("Save changes", need{known, position})
		want = append(want, url.Values{"employee": {name}, "position": {position}, "office": {office}})
	}
	d.b.received("admin.test/staff", want...)
}
