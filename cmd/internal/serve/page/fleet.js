import {call, poll} from './api.js';
import {plot} from './charts.js';
import {badge, bar, count, duration, el, figure, name, plural, rate, table, update} from './dom.js';

const sum = (list, field) => list.reduce((total, item) => total + item[field], 0);
const linkTo = batch => el('a', {href: '#/batch/' + batch.id}, name(batch.name || batch.id));

// timeLeft goes by the rate of the rows so far, which says nothing of a search that has proved long.
export function timeLeft(batch) {
  if (batch.state !== 'running') return '';
  return batch.seconds_left === null || batch.searches && batch.seconds_left < 60 ? 'unknown' : duration(batch.seconds_left);
}

function age(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  return seconds < 100 ? 'just now' : duration(seconds) + ' ago';
}

// gauge is a bar with its words under it.
const gauge = (share, description, ...words) => [bar(share, description), el('div', {class: 'faint'}, words)];

// troubles names the rows of a batch that have no proved answer.
function troubles(batch) {
  return ['gave_up', 'invalid', 'failed'].filter(status => batch.statuses[status])
    .map(status => [' · ', el('span', {class: 'toned ' + status}, `${count(batch.statuses[status])} ${status.replace('_', ' ')}`)]);
}

const batchColumns = [
  ['Batch', 'name', batch => [
    linkTo(batch),
    el('div', {class: 'faint'}, name(batch.owner), ' · ', age(batch.created), batch.priority !== 'normal' && ` · ${batch.priority} priority`),
  ]],
  ['State', 'state', batch => badge(batch.state)],
  ['Progress', 'progress', batch =>
    gauge(batch.answered / (batch.rows || 1), 'Rows answered', `${count(batch.answered)} of ${plural(batch.rows, 'row')}`, troubles(batch))],
  ['Threads', 'number wide', batch => batch.threads || ''],
  ['Time left', 'number', timeLeft],
];

const workerColumns = [
  ['Worker', 'name', worker => name(worker.name)],
  ['Games', 'wide faint', worker => worker.kinds.join(', ')],
  ['Load', 'progress', worker => {
    const busy = Math.min(worker.busy, worker.threads);
    return gauge(busy / worker.threads, 'Threads busy', `${busy} of ${plural(worker.threads, 'thread')} busy`);
  }],
];

export const searchColumns = [
  ['Row', 'number', search => count(search.index)],
  ['Needs at least', 'number', search => plural(search.lower_bound, 'move')],
  ['Search of that length', 'progress', search => gauge(search.share, 'Searched', `${Math.floor(100 * search.share)}% searched`)],
  ['Threads', 'number wide', search => search.threads],
  ['Search time', 'number wide', search => duration(search.seconds)],
];

// A listing is a table that shows its first rows. A filter finds others, and a button shows more.
function listing(title, columns, textOf) {
  const step = 10;
  let most = step;
  let draw = () => {};
  const heading = el('h2');
  const filter = el('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter ' + title.toLowerCase(), oninput: () => draw()});
  const body = el('div');
  const more = el('button', {hidden: true, onclick: () => {
    most *= 4;
    draw();
  }});
  const node = el('section', {class: 'card', 'aria-label': title, hidden: true}, el('div', {class: 'spread'}, heading, filter), body, more);
  const show = (items, ifEmpty) => {
    draw = () => {
      const fitting = items.filter(item => textOf(item).toLowerCase().includes(filter.value.toLowerCase()));
      node.hidden = items.length === 0 && !ifEmpty;
      filter.hidden = items.length <= step && !filter.value;
      more.hidden = fitting.length <= most;
      update(heading, title, items.length > 0 && el('span', {class: 'faint'}, ' ' + count(items.length)));
      update(more, `Show more (${count(fitting.length - most)} left)`);
      update(body, fitting.length ? table(columns, fitting.slice(0, most)) : el('p', {class: 'empty'}, items.length ? 'Nothing fits the filter.' : ifEmpty));
    };
    draw();
  };
  return {node, show};
}

function refusalsOf(fleet) {
  const workers = new Map((fleet.refusals || []).map(text => [text, []]));
  for (const worker of fleet.workers) {
    for (const text of worker.refusals || []) workers.set(text, [...workers.get(text) || [], worker.name]);
  }
  return [...workers].slice(0, 10).map(([text, [first, ...others]]) => el('p', {class: 'notice bad'},
    el('strong', {}, 'NATS refuses ', first ? name(first) : 'this server', others.length > 0 && ` and ${plural(others.length, 'other worker')}`, ': '), name(text)));
}

function overview(fleet) {
  const running = fleet.batches.filter(batch => batch.state === 'running');
  const threads = sum(fleet.workers, 'threads');
  const busy = Math.min(sum(fleet.workers, 'busy'), threads);
  const recent = fleet.history.slice(-3);
  return [
    refusalsOf(fleet),
    running.length > 0 && threads === 0 && el('p', {class: 'notice'}, 'Batches are waiting, and there is no worker.'),
    el('div', {class: 'overview'},
      figure('Workers', count(fleet.workers.length), threads ? `${count(busy)} of ${plural(threads, 'thread')} busy` : 'none is running'),
      figure('Running batches', count(running.length), plural(sum(running, 'rows') - sum(running, 'answered'), 'row') + ' to go'),
      plot('Throughput', fleet.history, 'rows_per_second', rate, sum(recent, 'rows_per_second') / recent.length, 'rows a second'),
      plot('Backlog', fleet.history, 'backlog_seconds', duration, fleet.backlog_seconds, 'of search, forecast')),
  ];
}

export function fleetView(main, signal) {
  document.title = 'Fleet · fewest';
  const top = el('div', {class: 'stack'});
  const batches = listing('Batches', batchColumns, batch => [batch.name, batch.id, batch.owner, batch.state].join(' '));
  const searches = listing('Long searches', [['Batch', 'name', search => linkTo(search.of)], ...searchColumns], search => search.of.name + search.of.id);
  const workers = listing('Workers', workerColumns, worker => worker.name);
  const note = el('p', {class: 'faint'});
  main.append(el('h1', {class: 'unseen'}, 'Fleet'), top, batches.node, searches.node, workers.node, note);
  poll(signal, async () => {
    const fleet = await call('GET /fleet', {signal});
    const isRunning = batch => Number(batch.state === 'running');
    update(top, overview(fleet));
    batches.show(fleet.batches.sort((a, b) => isRunning(b) - isRunning(a) || Date.parse(b.created) - Date.parse(a.created)),
      ['No batch yet. ', el('a', {href: '#/file'}, 'Solve a file'), ', or send one with ', el('code', {}, 'fewest submit'), '.']);
    searches.show(fleet.batches.flatMap(batch => (batch.searches || []).map(search => ({...search, of: batch}))));
    workers.show(fleet.workers, ['No worker is running. Start one with ', el('code', {}, 'fewest worker'), '.']);
    update(note, fleet.in_memory && 'This server runs a fleet of its own, and keeps its batches only until it stops.');
  });
}
