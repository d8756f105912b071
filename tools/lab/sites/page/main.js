// The page's head, and the link between the address and the chosen site.

const MEASURES = ['calls', 'c2', 'lookups', 'classes'];
const CACHE_STATES = ['monomorphic', 'polymorphic', 'megamorphic', 'unlinked', 'uncached'];

// A command has no quotes, so a jar's path may be several words of it.
function programOf(vm) {
  const [firstWord] = vm.command.split(' ');
  const jar = classes.some(klass => klass.name === firstWord) ? null : vm.command.match(/^.*?\.jar(?= |$)/)?.[0];
  return (jar ?? firstWord).split('/').at(-1) || 'a program';
}

function showHeader() {
  const calls = sites.filter(site => site.kind === 'dispatched');
  const ownSite = sites.find(site => site.method.holder.owner === USER);
  const ownVm = ownSite?.vm ?? vms[0];
  // Under a build tool, the program is the tool's test runner.
  const ownPackage = ownSite?.method.holder.name.match(/^([^/]*)\./)?.[1];
  const title = vms.length > 1 && ownPackage ? ownPackage : programOf(ownVm);
  byId('title').textContent = title;
  byId('title').title = ownVm.command;
  document.title = `Call sites of ${title}`;

  const [from, to] = data.window ?? [];
  byId('summary').textContent = [
    `${briefly(sum(calls.map(site => site.calls)))} virtual and interface calls at ${counted(calls.length, 'site')}`,
    data.window && `from ${from} s to ${to === null ? 'the end' : `${to} s`}`,
    vms.length > 1 && `${vms.length} VMs`,
    `dispatch ${ownVm.dispatch}`,
    ownVm.cacheSize > 0 && `caches of ${ownVm.cacheSize}`,
  ].filter(Boolean).join(' · ');
  byId('warnings').append(...data.warnings.map(warning => element('p', '', warning)));

  const callsIn = state => sum(calls.filter(site => site.state === state).map(site => site.calls));
  const parts = CACHE_STATES.map(state => ({className: state, label: state, amount: callsIn(state)}));
  const total = sum(parts.map(part => part.amount));
  const keys = parts.filter(part => part.amount > 0)
      .map(part => key(part.className, `${part.label} ${percent(part.amount, total)}`));
  byId('overview').title = 'Calls, by the final state of their cache';
  byId('overview').append(bar(parts), element('div', 'legend', keys));
}

// A link may also name a site as the list does: #site=Main.total:14.
function followAddress(list) {
  const id = new URLSearchParams(location.hash.slice(1)).get('site');
  const isNamed = each => each.id === id || each.label === id;
  const site = id === null ? list.shown[0] : list.shown.find(isNamed) ?? sites.find(isNamed);
  list.choose(site);
  if (site) {
    showSite(site);
  } else {
    const reason = id === null ? 'No site passes the filters.' : `This page has no site ${id}.`;
    byId('detail').replaceChildren(remark(reason));
  }
}

function start() {
  const [measure, groupsByOwner, kind] = data.start;
  byId('owner').value = groupsByOwner ? 'first' : 'any';
  byId('kind').value = kind;
  showHeader();
  const list = new SiteList(MEASURES[measure]);
  window.onhashchange = () => followAddress(list);
  followAddress(list);
}

start();
