// The parts that views are made of. Text from the log only ever becomes a text node or a property, never markup.

const SHARE_COLOURS = 8;
const PREDICTION_CLASSES = {
  'bound': 'c2-bound',
  'one class': 'c2-one',
  'two classes': 'c2-two',
  'one dominant': 'c2-dominant',
  'megamorphic': 'c2-megamorphic',
};

const byId = id => document.getElementById(id);
const sum = numbers => numbers.reduce((total, number) => total + number, 0);

// A child is a node, a text, a list of those, or anything false for none.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) {
    made.className = className;
  }
  for (const child of children.flat(2)) {
    if (child) {
      made.append(child);
    }
  }
  return made;
}

function titled(title, made) {
  made.title = title;
  return made;
}

function linkTo(site, className, ...children) {
  const link = element('a', className, ...children);
  link.href = `#site=${encodeURIComponent(site.id)}`;
  return link;
}

function section(title, ...children) {
  return element('section', '', element('h3', '', title), ...children);
}

function wideSection(title, ...children) {
  const made = section(title, ...children);
  made.classList.add('wide');
  return made;
}

const remark = text => element('p', 'faint', text);
const badge = (className, text) => element('span', `badge ${className}`, text);
const cell = (className, ...children) => element('td', className, ...children);
const key = (className, text) => titled(text, element('span', `key ${className}`, text));
const table = rows => element('table', '', rows.map(cells => element('tr', '', cells)));

// Each part is {className, label, amount}. Those without a colour are drawn as one.
function bar(parts) {
  const rest = {label: 'others', amount: sum(parts.filter(part => !part.className).map(part => part.amount))};
  const drawn = [...parts.filter(part => part.className), rest].filter(part => part.amount > 0);
  return element('div', 'bar', drawn.map(part => {
    const piece = titled(`${part.label}: ${exactly(part.amount)}`, element('span', part.className));
    piece.style.flex = `${part.amount} 0 0`;
    return piece;
  }));
}

function barWithTable(parts) {
  const total = sum(parts.map(part => part.amount));
  const rows = parts.map(part => [
    cell('clipped', key(part.className, part.label)),
    total > 0 && cell('number', exactly(part.amount)),
    total > 0 && cell('number faint', percent(part.amount, total)),
  ]);
  return [bar(parts), element('div', 'scrolls', table(rows))];
}

const exactFormat = new Intl.NumberFormat('en');
const briefFormat = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
const exactly = number => exactFormat.format(number);
const briefly = number => number === null ? '?' : briefFormat.format(number);
const counted = (number, one, many = `${one}s`) => `${exactly(number)} ${number === 1 ? one : many}`;

function percent(part, whole) {
  const share = 100 * part / whole;
  if (share > 0 && share < 0.1) {
    return '<0.1%';
  }
  return share < 100 && share > 99.9 ? '>99.9%' : `${share.toFixed(1)}%`;
}

function timeText(micros) {
  return micros < 1e6 ? `${(micros / 1e3).toFixed(1)} ms` : `${(micros / 1e6).toFixed(3)} s`;
}

// Scrolls each box under `root`, and not the page, to its first current line.
function revealCurrentLines(root) {
  for (const box of root.querySelectorAll('.scrolls')) {
    const line = box.querySelector('.current');
    if (line) {
      const linesAbove = Math.floor(box.clientHeight / 2 / line.offsetHeight);
      box.scrollTop = line.offsetTop - linesAbove * line.offsetHeight;
    }
  }
}
