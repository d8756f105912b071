// The list of sites. Only the rows in view exist, so its length costs nothing.

const ROW_HEIGHT = 48;  // as in page.css
const SPARE_ROWS = 8;

const descending = score => (a, b) => score(b) - score(a) || b.calls - a.calls;
const ORDERS = {
  calls: descending(site => site.calls),
  c2: descending(site => site.lookupsOnC2),
  lookups: descending(site => site.outcomes.miss + site.outcomes.table),
  classes: descending(site => site.classCount),
  name: (a, b) => (a.method.label > b.method.label) - (a.method.label < b.method.label) || a.line - b.line,
};

class SiteList {
  shown = [];
  chosen = null;

  constructor(order) {
    this.order = order;
    byId('list').onscroll = () => this.draw();
    window.onresize = () => this.draw();
    byId('filters').oninput = () => this.update();
    byId('filters').onsubmit = event => event.preventDefault();
    byId('list').onkeydown = event => this.step(event);
    for (const button of byId('columns').children) {
      button.onclick = () => this.sortBy(button.dataset.sort);
    }
    this.update();
  }

  sortBy(order) {
    this.isReversed = order === this.order && !this.isReversed;
    this.order = order;
    this.update();
  }

  update() {
    const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
    const [owner, kind, state] = ['owner', 'kind', 'state'].map(id => byId(id).value);
    const groupOf = site => owner === 'any' ? USER : site.method.holder.owner;
    const direction = this.isReversed ? -1 : 1;
    this.shown = sites
        .filter(site => owner !== 'own' || groupOf(site) === USER)
        .filter(site => (!kind || site.kind === kind) && (!state || site.state === state))
        .filter(site => words.every(word => site.searchText.includes(word)));
    this.shown.sort((a, b) => groupOf(a) - groupOf(b) || direction * ORDERS[this.order](a, b));

    for (const button of byId('columns').children) {
      button.ariaPressed = String(button.dataset.sort === this.order);
    }
    byId('count').textContent = `(${exactly(this.shown.length)})`;
    byId('rows').style.height = `${this.shown.length * ROW_HEIGHT}px`;
    byId('list').scrollTop = 0;
    this.draw();
  }

  choose(site) {
    this.chosen = site;
    const view = byId('list');
    const top = this.shown.indexOf(site) * ROW_HEIGHT;
    if (top >= 0) {
      view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + ROW_HEIGHT - view.clientHeight));
    }
    if (view.contains(document.activeElement)) {
      view.focus({preventScroll: true});
    }
    this.draw();
  }

  step(event) {
    const next = this.shown[this.shown.indexOf(this.chosen) + {ArrowDown: 1, ArrowUp: -1}[event.key]];
    if (next) {
      event.preventDefault();
      location.replace(linkTo(next).href);
    }
  }

  draw() {
    const view = byId('list');
    const first = Math.max(0, Math.floor(view.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(view.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    byId('rows').replaceChildren(...this.shown.slice(first, first + count).map((site, i) => this.row(site, first + i)));
  }

  row(site, index) {
    const row = linkTo(site, `row ${site === this.chosen ? 'chosen' : ''}`,
        element('div', '',
            element('div', `clipped ${site.method.holder.owner === USER ? 'own' : ''}`, site.label),
            element('div', 'clipped faint', `→ ${site.targetLabel}`)),
        element('div', 'number', briefly(site.calls)),
        titled(site.state, badge(site.state, site.classCount > 0 ? exactly(site.classCount) : '–')),
        site.prediction && badge(PREDICTION_CLASSES[site.prediction], site.prediction));
    row.style.top = `${index * ROW_HEIGHT}px`;
    return titled(site.id, row);
  }
}
