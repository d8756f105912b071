// Gives names to the rows that page.cpp writes. A large log has 100,000 sites, so only what the list needs is unpacked
// at the start.

const data = JSON.parse(document.getElementById('data').textContent);
const texts = data.texts;
const USER = 0;

const vms = data.vms.map(([command, dispatch, cacheSize, duration, slice]) =>
  ({command, dispatch, cacheSize, duration, slice}));

const sources = data.sources.map(([file, text]) => ({file, text, sites: []}));

const classes = data.classes.map(([name, label, owner, lambdaLine, source]) =>
  ({name, label, owner, lambdaLine, source: sources[source]}));

const methods = data.methods.map(([holder, name, descriptor, label, bytecode]) =>
  ({holder: classes[holder], name: texts[name], descriptor: texts[descriptor], label, bytecode, sites: [], hosts: []}));

function unpackReceivers(rows) {
  return rows.map(([klass, calls]) => ({klass: classes[klass], calls}));
}

class Site {
  constructor([method, bci, line, kind, instruction, target, targetLabel, state, prediction, lookupsOnC2, calls, vm,
               receivers, outcomes, callers, changes, history]) {
    this.method = methods[method];
    this.bci = bci;
    this.line = line || this.method.holder.lambdaLine;
    this.kind = texts[kind];
    this.instruction = texts[instruction];
    this.target = texts[target];
    this.targetLabel = texts[targetLabel];
    this.state = texts[state];
    this.prediction = texts[prediction];
    this.lookupsOnC2 = lookupsOnC2;
    this.calls = calls;  // null where the log was cut off
    this.vm = vms[vm];
    this.classCount = receivers.length;
    this.rows = {receivers, outcomes, callers, changes, history};
  }

  get label() {
    if (this.method.holder.lambdaLine) {
      return this.method.label;
    }
    return this.method.label + (this.line ? `:${this.line}` : `@${this.bci}`);
  }

  // The same in every page of the same program, so that a link outlives a page.
  get id() {
    return `${this.method.holder.name}.${this.method.name}${this.method.descriptor}@${this.bci}`;
  }

  get receivers() {
    return unpackReceivers(this.rows.receivers);
  }

  get outcomes() {
    if (this.kind === 'test') {
      const [passed, failed, nulls] = this.rows.outcomes;
      return {passed, failed, nulls, miss: 0, table: 0};
    }
    const [inlined, hit, miss, table, direct, probes] = this.rows.outcomes;
    return {inlined, hit, miss, table, direct, probes};
  }

  get callers() {
    return this.rows.callers.map(([method, bci, calls, receivers]) =>
      ({method: methods[method], bci, calls, receivers: unpackReceivers(receivers)}));
  }

  get changes() {
    return this.rows.changes.map(([time, tier, state, cause]) =>
      ({time, tier: texts[tier], state: texts[state], cause: classes[cause]}));
  }

  get history() {
    const flat = this.rows.history;
    const history = [];
    for (let i = 0; i < flat.length; i += 3) {
      history.push({klass: classes[flat[i]], slice: flat[i + 1], calls: flat[i + 2]});
    }
    return history;
  }

  // The compilations of the site's method, and those that inlined it, in order of time.
  get compilations() {
    return this.method.hosts.filter(compilation => compilation.vm === this.vm);
  }

  get searchText() {
    this.searched ??= [this.id, this.label, this.target, ...this.receivers.map(({klass}) => klass.label)]
        .join(' ').toLowerCase();
    return this.searched;
  }
}

class Compilation {
  constructor([vm, method, time, tier, loop, inlining, deoptimizations, code]) {
    this.vm = vms[vm];
    this.method = methods[method];
    this.time = time;
    this.tier = texts[tier];
    this.loop = loop;
    this.rows = {inlining, deoptimizations, code};
  }

  get label() {
    return `${this.tier} ${this.method.label}${this.loop === null ? '' : `, from its loop at ${this.loop}`}`;
  }

  // Scope 0 is the compiled method, and scope n the callee of the nth decision.
  methodOf(scope) {
    return scope === 0 ? this.method : methods[this.rows.inlining[scope - 1][2]];
  }

  get decisions() {
    return this.rows.inlining.map(([scope, bci, callee, outcome]) =>
      ({scope, bci, callee: methods[callee], outcome: texts[outcome]}));
  }

  get deoptimizations() {
    return this.rows.deoptimizations.map(([time, method, bci, reason]) =>
      ({time, method: methods[method], bci, reason: texts[reason]}));
  }

  // Undefined if the page has no room for it.
  get code() {
    return this.rows.code?.map(([offset, text, note, scope, bci]) =>
      ({offset, text: texts[text], note: texts[note], scope, bci}));
  }
}

const sites = data.sites.map(row => new Site(row));
for (const site of sites) {
  site.method.sites.push(site);
  site.method.holder.source?.sites.push(site);
}

for (const compilation of data.compilations.map(row => new Compilation(row))) {
  const inlined = compilation.rows.inlining.filter(([, , , outcome]) => texts[outcome].startsWith('inlined'));
  for (const method of new Set([compilation.method, ...inlined.map(([, , callee]) => methods[callee])])) {
    method.hosts.push(compilation);
  }
}

function siteAt(method, bci) {
  return method.sites.find(site => site.bci === bci);
}
