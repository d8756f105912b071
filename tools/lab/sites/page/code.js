// The views of code: source, inlining tree, bytecode and machine code.

function codeLine(gutter, isCurrent, ...children) {
  return element('div', isCurrent ? 'current' : '', element('span', 'gutter', String(gutter)), ...children);
}

function codeBox(lines) {
  return element('div', 'scrolls code', lines);
}

function markFor(site, chosen, text, className = '') {
  const title = `${site.targetLabel}: ${site.state}, ${briefly(site.calls)} calls`;
  return titled(title, linkTo(site, `call ${site.state} ${className} ${site === chosen ? 'chosen' : ''}`, text));
}

// A class file has lines but no columns, so a call is looked for by its name.
function patternFor(site) {
  const isConstructor = site.targetLabel.endsWith('.<init>');
  const words = site.targetLabel.replace('.<init>', '').match(/[\p{L}\p{N}_]+/gu);
  if (!words) {
    return null;
  }
  const name = words.at(-1);
  if (site.instruction === 'instanceof') {
    return /\binstanceof\b/g;
  }
  if (site.instruction === 'checkcast') {
    return new RegExp(`(?<=\\([\\w.]*)${name}(?=[)<[])`, 'gu');
  }
  return new RegExp(`(?<![\\p{L}\\p{N}_])${name}(?=\\s*[(${isConstructor ? '<' : ''}])`, 'gu');
}

// A call that has no name in the text, like those of a for-each loop, is marked after it.
function markSourceLine(text, sitesOfLine, chosen) {
  const marks = new Map();
  const asides = [];
  for (const site of sitesOfLine) {
    const pattern = patternFor(site);
    const match = pattern && [...text.matchAll(pattern)].find(({index}) => !marks.has(index));
    if (match) {
      marks.set(match.index, markFor(site, chosen, match[0]));
    } else if (site.kind === 'dispatched' || site === chosen) {
      asides.push(markFor(site, chosen, site.targetLabel, 'aside'));
    }
  }
  const pieces = [];
  let done = 0;
  for (const [start, mark] of [...marks].sort(([a], [b]) => a - b)) {
    pieces.push(text.slice(done, start), mark);
    done = start + mark.textContent.length;
  }
  return [...pieces, text.slice(done), ...asides];
}

function sourceSection(chosen) {
  const source = chosen.method.holder.source;
  if (!source) {
    return wideSection('Source', remark('The source was not found. Name its folder with --source-path.'));
  }
  const sitesByLine = [];
  for (const site of [...source.sites].sort((a, b) => a.bci - b.bci)) {
    (sitesByLine[site.line] ??= []).push(site);
  }
  const lines = source.text.split(/\r\n|\r|\n/).map((text, index) =>
    codeLine(index + 1, index + 1 === chosen.line, markSourceLine(text, sitesByLine[index + 1] ?? [], chosen)));
  return wideSection(['Source ', element('span', 'file', source.file)], codeBox(lines));
}

function inliningTree(compilation, chosen) {
  const children = [];
  for (const [index, decision] of compilation.decisions.entries()) {
    (children[decision.scope] ??= []).push({...decision, opens: index + 1});
  }
  const lines = [element('div', '', compilation.method.label)];
  const addScope = (scope, indent) => children[scope]?.forEach((decision, index, siblings) => {
    const isLast = index === siblings.length - 1;
    const site = siteAt(compilation.methodOf(scope), decision.bci);
    const label = decision.callee.label;
    const isInlined = decision.outcome.startsWith('inlined') || decision.outcome === 'intrinsic';
    lines.push(element('div', site === chosen ? 'current' : '',
        element('span', 'note', `${indent}${isLast ? '└' : '├'} @${decision.bci} `),
        site ? linkTo(site, '', label) : label,
        element('span', `verdict ${isInlined ? 'inlined' : 'miss'}`, `  ${decision.outcome}`)));
    addScope(decision.opens, indent + (isLast ? '  ' : '│ '));
  });
  addScope(0, '');
  return codeBox(lines);
}

// For each tier, the last compilation of the site's own method, or else the last that inlined it.
function mainCompilations(site) {
  const byTier = new Map();
  for (const compilation of site.compilations) {
    if (compilation.method === site.method || byTier.get(compilation.tier)?.method !== site.method) {
      byTier.set(compilation.tier, compilation);
    }
  }
  return [...byTier.values()].sort((a, b) => a.tier.localeCompare(b.tier));
}

function inliningSection(site) {
  const compilations = site.compilations;
  if (compilations.length === 0) {
    return wideSection('Inlining tree', remark('This method was never compiled.'));
  }
  const choice = element('select', '',
      compilations.map(compilation => element('option', '', `${timeText(compilation.time)}: ${compilation.label}`)));
  choice.ariaLabel = 'Compilation';
  choice.selectedIndex = compilations.indexOf(mainCompilations(site).at(-1));
  const tree = () => inliningTree(compilations[choice.selectedIndex], site);
  const made = wideSection('Inlining tree', choice, tree());
  choice.onchange = () => {
    made.lastChild.replaceWith(tree());
    revealCurrentLines(made);
  };
  return made;
}

function bytecodeListing(chosen) {
  return codeBox(chosen.method.bytecode.map(([bci, , text]) => {
    const site = siteAt(chosen.method, bci);
    return codeLine(bci, bci === chosen.bci, site ? markFor(site, chosen, texts[text]) : texts[text]);
  }));
}

// An instruction belongs to the site if it comes from that bytecode, or from a callee that was inlined there.
function machineListing(compilation, site) {
  const isAtSite = (scope, bci) => bci === site.bci && compilation.methodOf(scope) === site.method;
  const isInside = [false];
  for (const {scope, bci} of compilation.decisions) {
    isInside.push(isInside[scope] || isAtSite(scope, bci));
  }
  const lines = [];
  let position = '';
  for (const {offset, text, note, scope, bci} of compilation.code) {
    const isCurrent = isInside[scope] || isAtSite(scope, bci);
    if (bci !== null && position !== `${scope} ${bci}`) {
      position = `${scope} ${bci}`;
      const method = compilation.methodOf(scope);
      const bytecode = texts[method.bytecode?.find(([each]) => each === bci)?.[2]] ?? '';
      const origin = `; ${method.label}@${bci} ${bytecode.split(' ')[0]}`;
      lines.push(codeLine('', isCurrent, element('span', 'note', origin)));
    }
    const target = note && element('span', 'verdict inlined', `  ; ${note}`);
    lines.push(codeLine(offset.toString(16), isCurrent, text, target));
  }
  return codeBox(lines);
}

function listingsSection(site) {
  const noRoom = () => remark('The page lists this only for its highest-ranked sites. Narrow it with --package.');
  const column = (title, content) => element('div', '', titled(title, element('h4', 'clipped', title)), content);
  return wideSection('Bytecode and machine code', element('div', 'listings',
      column('bytecode', site.method.bytecode ? bytecodeListing(site) : noRoom()),
      mainCompilations(site).map(compilation =>
        column(compilation.label, compilation.rows.code ? machineListing(compilation, site) : noRoom()))));
}
