// Everything about one site.

const PREDICTION_REASONS = {
  'bound': 'The loaded classes allow only one target, so C2 would call or inline it with no test of the class.',
  'one class': 'C2 would test for the one class, and inline its target.',
  'two classes': 'C2 would test for both classes, and inline their targets. A third would end that.',
  'one dominant': 'C2 would inline the class that has 90% of the calls, and look the others up.',
  'megamorphic': 'C2 would inline nothing here and look up every call: more than two classes, and none has 90%.',
};
const MOST_HOSTS_IN_TIMELINE = 10;

// A class has the same colour in every chart of a site.
function colouring(site) {
  const ranks = new Map(site.receivers.map(({klass}, rank) => [klass, rank]));
  return klass => ranks.get(klass) < SHARE_COLOURS ? `share-${ranks.get(klass)}` : '';
}

function receiverParts(site, receivers) {
  const colourOf = colouring(site);
  return receivers.map(({klass, calls}) => ({className: colourOf(klass), label: klass.label, amount: calls}));
}

function heading(site) {
  const calls = site.calls === null ? 'calls unknown' : counted(site.calls, site.kind === 'test' ? 'test' : 'call');
  return element('div', 'wide',
      element('h2', '', linkTo(site, '', `${site.label} → ${site.targetLabel}`)),
      element('div', 'badges',
          badge(site.state, `Shunt: ${site.state}`),
          site.prediction && badge(PREDICTION_CLASSES[site.prediction], `C2, predicted: ${site.prediction}`),
          element('span', 'faint', `${calls} · ${site.instruction} at ${site.bci} · ${site.method.holder.name}`)),
      site.prediction && remark(PREDICTION_REASONS[site.prediction]));
}

function receiversSection(site) {
  return section('Receivers',
      site.classCount > 0 ? barWithTable(receiverParts(site, site.receivers)) : remark('There are none at this site.'));
}

function savingText(site, {inlined, hit, miss, table: looked, direct, probes}) {
  if (site.kind === 'direct') {
    return 'The target is fixed, so this call needs no cache.';
  }
  const lookups = miss + looked;
  const saved = `${percent(inlined + hit, inlined + hit + lookups)} of the calls needed no look-up.`;
  const bound = direct > 0 ? ` The compiler had bound ${exactly(direct)} of the hits.` : '';
  const probed = probes > 0 ? ` The others probed ${counted(probes, 'itable entry', 'itable entries')}.` : '';
  return saved + probed + bound;
}

function outcomesSection(site) {
  const outcomes = site.outcomes;
  const suffix = data.window ? ', in the whole run' : '';
  if (site.calls === null) {
    return section('What the cache saved', remark('The log was cut off before the counts of this site.'));
  }
  if (site.kind === 'test') {
    return section(`Results${suffix}`, barWithTable([
      {className: 'hit', label: 'passed', amount: outcomes.passed},
      {className: 'miss', label: 'failed', amount: outcomes.failed},
      {className: 'null', label: 'null', amount: outcomes.nulls},
    ]));
  }
  return section(`What the cache saved${suffix}`, barWithTable([
    {className: 'inlined', label: 'inlined: no call at all', amount: outcomes.inlined},
    {className: 'hit', label: 'hit: a known target', amount: outcomes.hit},
    {className: 'miss', label: 'miss: a new class', amount: outcomes.miss},
    {className: 'table', label: 'looked up in the tables', amount: outcomes.table},
  ]), remark(savingText(site, outcomes)));
}

function eventsOf(site) {
  const events = site.changes.map(({time, tier, state, cause}) =>
    ({time, className: state, text: `${state}, by ${cause.label}`, tier}));
  let hosts = 0;
  for (const compilation of site.compilations) {
    const {time, tier, method} = compilation;
    if (method === site.method) {
      events.push({time, className: 'compiled', text: 'compiled', tier});
    } else if (hosts++ < MOST_HOSTS_IN_TIMELINE) {
      events.push({time, className: 'compiled', text: `inlined into ${method.label}`, tier});
    }
    for (const each of compilation.deoptimizations.filter(({method: failed}) => failed === site.method)) {
      const place = each.bci === site.bci ? 'here' : `at ${each.bci}`;
      events.push({time: each.time, className: 'deoptimized', text: `deoptimized ${place}: ${each.reason}`, tier});
    }
  }
  return events.sort((a, b) => a.time - b.time);
}

// From a site's first call to the end of its VM.
class TimeAxis {
  constructor(site) {
    const times = [...site.history.map(({slice}) => slice * site.vm.slice), ...site.changes.map(({time}) => time)];
    this.end = site.vm.duration;
    this.start = times.reduce((a, b) => Math.min(a, b), this.end);
  }

  percentAt(time) {
    return 100 * (Math.min(Math.max(time, this.start), this.end) - this.start) / (this.end - this.start);
  }

  place(made, from, to = from) {
    made.style.left = `${this.percentAt(from)}%`;
    made.style.width = `${this.percentAt(to) - this.percentAt(from)}%`;
    return made;
  }
}

function historyChart(site, axis) {
  const colourOf = colouring(site);
  const slices = new Map();
  for (const activity of site.history) {
    slices.set(activity.slice, [...slices.get(activity.slice) ?? [], activity]);
  }
  const callsIn = activities => sum(activities.map(({calls}) => calls));
  const most = Math.max(...[...slices.values()].map(callsIn));
  return element('div', 'history', [...slices].map(([slice, activities]) => {
    const start = slice * site.vm.slice;
    const column = element('div', '', activities.map(({klass, calls}) => {
      const piece = element('span', colourOf(klass));
      piece.style.flex = `${calls} 0 0`;
      return titled(`${klass?.label ?? 'calls'}: ${exactly(calls)} from ${timeText(start)}`, piece);
    }));
    column.style.height = `${100 * callsIn(activities) / most}%`;
    return axis.place(column, start, start + site.vm.slice);
  }));
}

function timelineSection(site) {
  const axis = new TimeAxis(site);
  const events = eventsOf(site);
  const spans = site.changes.map(({time, state}, index, changes) =>
    axis.place(titled(state, element('span', `span ${state}`)), time, changes[index + 1]?.time ?? axis.end));
  const ticks = events.filter(({className}) => className === 'compiled' || className === 'deoptimized')
      .map(({time, className, text}) => axis.place(titled(text, element('span', `tick ${className}`)), time));
  const rows = events.map(({time, className, text, tier}) =>
    [cell('number faint', timeText(time)), cell('clipped', key(className, text)), cell('faint', tier)]);
  const legend = [timeText(axis.start), 'calls by class, and cache state', timeText(axis.end)];
  return wideSection(vms.length > 1 ? 'Timeline, in the VM that ran it most' : 'Timeline', element('div', 'timeline',
      element('div', '',
          historyChart(site, axis),
          element('div', 'track', spans, ticks),
          element('div', 'axis', legend.map(text => element('span', '', text)))),
      element('div', 'scrolls', table(rows))));
}

function callersSection(site) {
  const rows = site.callers.sort((a, b) => b.calls - a.calls).map(({method, bci, calls, receivers}) => {
    const call = siteAt(method, bci);
    return [
      cell('clipped', call ? linkTo(call, '', call.label) : `${method.label}@${bci}`),
      cell('shares', bar(receiverParts(site, receivers))),
      cell('number', counted(receivers.length, 'class', 'classes')),
      cell('number', exactly(calls)),
    ];
  });
  return rows.length > 0 && wideSection('Receivers by caller', element('div', 'scrolls', table(rows)),
      remark('These are the calls made while this method was inlined. C2 has one profile for all callers.'));
}

function showSite(site) {
  const detail = byId('detail');
  const parts = [heading, sourceSection, receiversSection, outcomesSection, timelineSection, callersSection,
    inliningSection, listingsSection];
  detail.replaceChildren(...parts.map(part => part(site)).filter(Boolean));
  revealCurrentLines(detail);
}
