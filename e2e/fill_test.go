package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

func TestFill(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "every native field",
		HTML: `<form id=f onchange="seen.push(event.target.name)"><input name=a aria-label=Text value=old><textarea name=b aria-label=Lines>old</textarea><input name=c type=number step=any aria-label=Number>
			<input name=d type=datetime-local aria-label=When><input name=e type=color aria-label=Colour><input name=f type=range step=5 aria-label=Level>
			<select name=g multiple aria-label=Many><option selected>A<option>B<option>C</select><input name=h type=checkbox aria-label=Box checked>
			<label><input name=i type=radio value=y hidden>Yes</label><label><input name=i type=radio value=n hidden>No</label><input name=j aria-label=Cleared value=x></form>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Text", "مرحبا 👋", "Lines", "one\r\ntwo", "Number", 12.5, "When", "2027-03-04T14:30", "Colour", "#336699", "Level", 35,
				"Many", []string{"B", "c"}, "Box", false, "Yes", "No", "Cleared", "").Shows("filled 10 of 10").Lacks("مرحبا")
			s.Equals(`[...new FormData(f).values()].join('|')`, "مرحبا 👋|one\ntwo|12.5|2027-03-04T14:30|#336699|35|B|C|n|")
			s.Equals(`seen.join('')`, "abcdefghij")
		},
	}, {
		Name: "what a field refuses is an error that says which were set",
		HTML: `<input id=a aria-label=Good><input aria-label=Reverts onchange="value = 'Default'"><input aria-label=Digits oninput="value = value.replace(/\D/g, '')">
			<input type=checkbox aria-label=Stuck onclick="return false"><input type=date aria-label=Day><input type=range max=10 aria-label=Level>
			<select aria-label=Size><option>Small<option disabled>Large<option>Extra large<option>Extra small</select><button>Send</button><input aria-label=Wipes oninput="a.value = ''">`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Reverts", "Mine", "Good", "kept", "Digits", "12ab").Fails("value_mismatch").Shows("Set: e1.", `e2: holds "Default"`, `e3: holds "12"`)
			s.Fill("Stuck", true).Fails("value_mismatch")
			s.Fill("Day", "04/03/2027").Fails("invalid_input").Shows("2027-03-04")
			s.Fill("Level", 11).Fails("value_mismatch").Shows("0 to 10")
			s.Fill("Size", "Large").Fails("disabled")
			s.Fill("Size", "Extra").Fails("no_such_option").Shows("Extra large", "Extra small")
			s.Fill("Send", "x").Fails("not_editable")
			s.Fill("Good", "one\ntwo").Fails("invalid_input")
			s.Fill("Good", "first", "Wipes", "second").Fails("value_mismatch").Shows("Not set: e1")
		},
	}, {
		Name: "a field is left only once the page has dealt with its text",
		HTML: `<form id=f><input name=a aria-label=A><input name=b aria-label=B><input name=c aria-label=C></form><script>
			for (const type of ['focusin', 'input', 'change']) f.addEventListener(type, (e) => e.isTrusted && seen.push(type[0] + e.target.name))
			f.oninput = (e) => setTimeout(() => seen.push('t' + e.target.name))</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("A", "1", "B", "2", "C", "3").Shows("filled 3 of 3")
			s.Equals(`seen.slice(0, 10).join(' ')`, "fa ia ta ca fb ib tb cb fc ic")
			s.Equals(`seen.includes('cc')`, true)
		},
	}, {
		Name: "text goes to its own field though the page hides its arrival",
		HTML: `<form id=f><input name=a aria-label=A><input name=b aria-label=B><input name=c aria-label=C></form>
			<script>addEventListener('beforeinput', (e) => e.target.name == 'a' && e.stopImmediatePropagation(), true)</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("A", "1", "B", "2", "C", "3").Shows("filled 3 of 3")
			s.Equals(`[...new FormData(f).values()].join('|')`, "1|2|3")
		},
	}, {
		Name: "a dialog that a field opens stops the fields after it",
		// The loop stands for the time that a model takes to answer.
		HTML: `<form id=f><input name=a aria-label=A oninput="alert('Careful'); for (const end = performance.now() + 50; performance.now() < end;);"><input name=b aria-label=B></form>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("A", "1", "B", "2").Shows("stopped at field 1 of 2", "Careful")
			s.Must("dialog", rig.Args{"accept": true})
			s.Equals(`[...new FormData(f).values()].join('|')`, "1|")
			s.Equals(`document.activeElement.name`, "a")
			s.Fill("B", "2").Shows("filled 1 of 1")
		},
	}, {
		Name: "a field that submits itself ends the call on the next page",
		HTML: `<form method=post action=/effect><input name=a aria-label=A oninput="form.submit()"><input name=b aria-label=B></form>`,
		Run: func(t *testing.T, s *rig.Scene) {
			// Whether B is reached first is Chrome's to decide.
			wantAll(t, s.Fill("A", "1", "B", "2").Text, "Done.")
			s.Web.Expect("/effect", 1)
		},
	}, {
		Name: "search text is not passed off as a choice",
		HTML: `<input role=combobox aria-label=City aria-controls=towns oninput="towns.hidden = false"><ul id=towns role=listbox hidden onmousedown="return false"><li role=option>Oslo<li role=option>Bergen</ul>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("City", "Oslo").Shows("list stayed open")
			s.Truth(`towns.hidden = true; towns.onclick = () => towns.hidden = true; document.querySelector('input').value = ''`)
			s.Fill("City", "Bergen").Shows("filled 1 of 1").Lacks("list stayed open")
		},
	}, {
		Name: "a dropdown that takes another option than the one clicked",
		HTML: `<button id=size role=combobox aria-label=Size aria-controls=sizes onclick="sizes.hidden = false">Choose</button>
			<ul id=sizes role=listbox hidden onclick="hidden = true; size.textContent = 'Small'"><li role=option>Small<li role=option>Large</ul>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Size", "Large").Fails("value_mismatch").Shows(`"Small"`)
		},
	}, {
		Name: "a widget that reads its field when a key comes up",
		HTML: `<input aria-label=Stay onkeyup="dataset.kept = value" onblur="value = dataset.kept ?? ''" data-kept=today><input aria-label=Name>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Stay", "all week", "Name", "Ada").Shows("filled 2 of 2")
			s.Equals(`document.querySelector('input').value`, "all week")
		},
	}, {
		Name: "a mask that makes another date, and each failure's own cause",
		HTML: `<input aria-label=Due placeholder=dd/mm/yyyy oninput="value = value.replace(/\D/g, '').replace(/^(..)(..)/, '$1/$2/')"><input type=date aria-label=Day>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Opened.Shows(`"Due" e1 (dd/mm/yyyy)`)
			s.Fill("Due", "2027-03-04", "Day", "March").Fails("value_mismatch").Shows("20/27/0304", "Write it like")
			s.Fill("Due", "04/03/2027").Shows("filled 1 of 1").Lacks("<page")
		},
	}, {
		Name: "a switch that has no state is not flipped, and a picker of buttons is picked from",
		HTML: `<style>[data-label]::before { content: attr(data-label) }</style><p><span style="cursor: pointer" onclick="seen.push('flipped')">Alerts</span>
			<p><button aria-label=Style aria-expanded=false aria-controls=list onclick="list.hidden = false">Plain</button>
			<p id=list hidden onclick="seen.push(document.querySelector('button').textContent = event.target.dataset.label); hidden = true">
			<span role=button data-label=Title></span> <span role=button data-label=Quote></span>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Alerts", false).Fails("not_editable")
			s.Fill("Style", "Quote").Must()
			s.Equals(`seen`, []string{"Quote"})
		},
	}, {
		Name: "validation shows beside its field",
		HTML: `<form><p><input aria-label=Code onblur="why.textContent = value.length < 4 ? 'Too short' : ''"><p id=why><p><input type=email aria-label=Email required><button>Go</button></form>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Code", "ab").Shows(`after textbox "Code"`, "+ Too short")
			s.Click("Go").Shows(`textbox "Email" e2 required invalid (Please fill`)
		},
	}, {
		Name: "a mask that listens only to keys, and options that an earlier field loads",
		HTML: `<input id=m aria-label=Date oninput="value = digits" onkeydown="if (/^\d$/.test(event.key)) value = digits += (digits.length == 2 ? '/' : '') + event.key; return false">
			<select aria-label=Country onchange="fetch('/slow').then(r => r.text()).then(t => town.innerHTML = t)"><option>-<option>Norway</select><select id=town aria-label=Town></select><script>digits = ''</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Web.Handle("/slow", slowly("<option>Bergen<option>Oslo"))
			s.Fill("Date", "0327", "Country", "Norway", "Town", "Oslo").Shows(`is now "03/27"`)
			s.Equals(`[m.value, town.value]`, []string{"03/27", "Oslo"})
		},
	}, {
		Name: "ARIA switches, radios, sliders and list boxes",
		HTML: `<button role=switch aria-checked=false id=sw onclick="ariaChecked = ariaChecked != 'true'">Alerts</button>
			<div role=radiogroup aria-label=Plan id=g onclick="for (const r of children) r.ariaChecked = r == event.target"><div role=radio aria-checked=true>Free</div><div role=radio aria-checked=false>Team</div></div>
			<div role=slider tabindex=0 id=sl aria-label=Volume aria-valuenow=10 onkeydown="ariaValueNow = +ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5}[event.key] ?? 0)">knob</div>
			<ul role=listbox id=lb aria-label=Toppings aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected != 'true'">
			<li role=option aria-selected=true>Ham<li role=option aria-selected=false>Egg<li role=option aria-selected=false>Kale</ul>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Alerts", true, "Plan", "Team", "Volume", 45, "Toppings", []string{"Egg", "Kale"}).Must()
			s.Equals(`[sw.ariaChecked, g.lastChild.ariaChecked, sl.ariaValueNow, ...[...lb.children].map(o => o.ariaSelected)].join()`, "true,true,45,false,true,true")
			s.Fill("Volume", 47).Fails("value_mismatch")
		},
	}, {
		Name: "a virtual list in a portal",
		Only: rig.Extension,
		HTML: `<button id=b aria-haspopup=listbox aria-label=Room>None</button><script>b.onclick = () => {
			const list = document.body.appendChild(document.createElement('div'));
			list.role = 'listbox'; list.style = 'position:absolute;top:40px;width:200px;height:200px;overflow:auto'; list.innerHTML = '<div style="height:6000px"></div>';
			(list.onscroll = () => { const first = Math.floor(list.scrollTop / 20); list.firstChild.innerHTML = Array.from({length: Math.min(12, 300 - first)},
				(_, i) => '<div role=option style="position:absolute;top:' + (first + i) * 20 + 'px">Room ' + (first + i) + '</div>').join('') })();
			list.onclick = (e) => { seen.push(b.textContent = e.target.textContent); list.remove() } }</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Room", "Room 71").Must()
			s.Equals(`seen`, []string{"Room 71"})
		},
	}, {
		Name: "an application system's dropdown, with no roles and a debounced search",
		Only: rig.Extension,
		HTML: `<div><div id=d style="cursor:pointer;width:200px">Select a school</div></div><div id=pop hidden><input id=q><div id=items></div></div><script>
			d.onclick = () => { pop.hidden = false; q.focus() };
			q.onkeyup = () => { clearTimeout(window.t); t = setTimeout(async () => items.innerHTML = (await (await fetch('/slow')).json())
				.filter(s => s.includes(q.value)).map(s => '<div>' + s.replace(q.value, '<b>$&</b>') + '</div>').join(''), 250) };
			items.onclick = (e) => { seen.push(d.textContent = e.target.closest('div').textContent); pop.hidden = true }</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Web.Handle("/slow", slowly(`["York St John", "York", "New York"]`))
			s.Fill("Select a school", "York").Must()
			s.Equals(`seen`, []string{"York"})
		},
	}})
}
