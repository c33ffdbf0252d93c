import {call, poll, request, sentence} from './api.js';
import {histogram} from './charts.js';
import {badge, bar, count, duration, el, figure, name, picture, plural, rate, table, update} from './dom.js';
import {searchColumns, timeLeft} from './fleet.js';

const rowsShown = 24;
const statuses = ['solved', 'unsolvable', 'over_limit', 'gave_up', 'invalid', 'failed'];
const when = time => new Date(time).toLocaleString('en', {dateStyle: 'medium', timeStyle: 'short'});

function summary(batch) {
  const lengths = Object.keys(batch.lengths || {}).length > 0;
  const found = statuses.filter(status => batch.statuses[status]);
  return [
    el('div', {class: 'figures'},
      figure('Answered', count(batch.answered), 'of ' + plural(batch.rows, 'row')),
      figure('Threads', count(batch.threads), batch.priority + ' priority'),
      figure('Throughput', rate(batch.rows_per_second), 'rows a second'),
      batch.expires ? figure('Kept for', duration(Math.max(Date.parse(batch.expires) - Date.now(), 0) / 1000), 'until ' + when(batch.expires)) :
        figure('Time left', timeLeft(batch) || '–', 'at that rate')),
    el('div', {class: 'pair'},
      el('section', {class: 'card statuses'}, el('h2', {}, 'Statuses'),
        found.length === 0 && el('p', {class: 'empty'}, 'No row has an answer yet.'),
        found.map(status => el('div', {class: 'status ' + status},
          badge(status), bar(batch.statuses[status] / batch.rows, status), el('span', {class: 'number'}, count(batch.statuses[status]))))),
      el('section', {class: 'card'}, lengths ? histogram(batch.lengths) : [
        el('h2', {}, 'Lengths'),
        el('p', {class: 'empty'}, batch.submitted ? 'No row is solved yet.' : 'The results of this batch go to the command that runs it.'),
      ])),
    batch.searches && el('section', {class: 'card'}, el('h2', {}, 'Long searches'), table(searchColumns, batch.searches.slice(0, 25))),
  ];
}

function outcome(row) {
  if (row.status === 'solved') return plural(row.length, 'move') + (row.moves ? ': ' + row.moves : '');
  if (row.status === 'gave_up') return `at least ${plural(row.lower_bound || 0, 'move')}` + (row.found_moves ? `, at most ${row.found_moves.length}` : '');
  return row.error;
}

function card(row) {
  const id = row.id === undefined || typeof row.id === 'string' ? row.id : JSON.stringify(row.id);
  const address = '#/board?' + new URLSearchParams({board: JSON.stringify({board: row.board, goal: row.goal})});
  return el('li', {},
    row.picture ? el('a', {href: address, class: 'frame'}, picture(row.picture, `Play row ${row.index}`)) : el('div', {class: 'frame faint'}, 'No board'),
    el('div', {class: 'spread'}, el('strong', {class: 'clip', title: id || ''}, name(id || 'Row ' + count(row.index))), badge(row.status || 'waiting')),
    el('div', {class: 'clip faint', title: outcome(row) || ''}, name(outcome(row))));
}

async function save(batch, format) {
  // A link cannot carry the token, so the results are fetched and then saved. One that is cut off fails here.
  const contest = Boolean(batch.labels && batch.labels.judge);
  const response = await request(`GET /batches/${batch.id}/results`, {query: contest ? {} : {'output-format': format}});
  const href = URL.createObjectURL(await response.blob());
  const stem = (batch.name || batch.id).replace(/\.\w+$/, '');
  el('a', {href, download: `${stem}-${batch.state === 'finished' ? 'results' : 'partial'}.${contest ? 'txt' : format}`}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// ask opens a dialog, and resolves to its form once the first button is pressed, or to null.
function ask(main, question, content, button) {
  const form = el('form', {method: 'dialog', class: 'stack'}, el('h2', {}, question), content,
    el('div', {class: 'actions'}, button, el('button', {type: 'button', autofocus: !content.querySelector('input'), onclick: () => dialog.close()}, 'Back')));
  const dialog = el('dialog', {}, form);
  main.append(dialog);
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener('close', () => {
    resolve(dialog.returnValue ? form : null);
    dialog.remove();
  }));
}

export function batchView(main, signal, {id}) {
  let batch = null;
  let from = 0;
  let drawn = ''; // what the rows on the page were fetched for
  const [title, top, grid, range] = [el('div'), el('div', {class: 'stack'}), el('ol', {class: 'rows'}), el('span', {class: 'faint'})];
  const trouble = el('p', {class: 'notice bad', role: 'alert', hidden: true});

  const attempt = action => async event => {
    event.preventDefault();
    trouble.hidden = true;
    try {
      await action();
      await look();
    } catch (error) {
      trouble.hidden = signal.aborted;
      update(trouble, sentence(error.message));
    }
  };
  const button = (text, action, kind = '') => el('button', {type: 'button', class: kind, hidden: true, onclick: attempt(action)}, text);
  const buttons = {
    lines: button('Download JSON Lines', () => save(batch, 'jsonl'), 'primary'),
    csv: button('Download CSV', () => save(batch, 'csv')),
    cancel: button('Cancel', () => call(`POST /batches/${id}/cancel`)),
    retry: button('Retry', async () => {
      const form = await ask(main, 'Solve the rows without a proof again?',
        el('label', {}, 'Search time for each, such as 30s or 5m', el('input', {name: 'timeout', value: '5m', required: true})),
        el('button', {value: 'yes', class: 'primary'}, 'Retry'));
      if (form) await call(`POST /batches/${id}/retry`, {query: {timeout: form.elements.timeout.value.trim()}});
    }),
    remove: button('Delete', async () => {
      const warning = el('p', {}, name(batch.name || id), ` and its ${plural(batch.answered, 'result')} will be gone for good.`);
      if (!await ask(main, 'Delete this batch?', warning, el('button', {value: 'yes', class: 'danger'}, 'Delete'))) return;
      await call(`DELETE /batches/${id}`);
      location.hash = '#/';
    }, 'danger'),
  };
  const moveTo = index => {
    from = Math.max(0, Math.min(index, batch.rows - 1));
  };
  const jump = el('input', {type: 'number', min: 0, placeholder: 'Go to row', 'aria-label': 'Go to row', required: true});
  const previous = button('Previous', () => moveTo(from - rowsShown));
  const next = button('Next', () => moveTo(from + rowsShown));
  const rows = el('section', {class: 'card', hidden: true},
    el('div', {class: 'spread'}, el('h2', {}, 'Rows ', range),
      el('form', {class: 'actions', onsubmit: attempt(() => moveTo(jump.valueAsNumber))}, jump, previous, next)),
    grid);
  main.append(el('div', {class: 'spread'}, title, el('div', {class: 'actions'}, Object.values(buttons))), trouble, top, rows);

  async function look() {
    try {
      batch = await call('GET /batches/' + id, {signal});
    } catch (error) {
      if (error.status !== 404) throw error;
      main.replaceChildren(el('section', {class: 'card'},
        el('p', {class: 'empty'}, 'The server does not have this batch. It has ended, expired or been deleted. ', el('a', {href: '#/'}, 'See the fleet'), '.')));
      return;
    }
    const stored = batch.submitted && batch.state !== 'submitting';
    const unproved = batch.statuses.gave_up || batch.statuses.failed || batch.state === 'cancelled';
    document.title = `${batch.name || id} · fewest`;
    update(title, el('h1', {}, name(batch.name || id), ' ', badge(batch.state)), el('p', {class: 'faint'}, id, ' · ', name(batch.owner), ' · ', when(batch.created)));
    update(top, summary(batch));
    buttons.lines.hidden = buttons.csv.hidden = !stored || batch.answered === 0;
    buttons.cancel.hidden = batch.state !== 'running';
    buttons.retry.hidden = !stored || !unproved;
    buttons.remove.hidden = false;
    rows.hidden = !stored || batch.rows === 0;
    if (!rows.hidden) await showRows();
  }

  async function showRows() {
    const wanted = JSON.stringify([from, batch.statuses]);
    if (wanted === drawn) return;
    const shown = await call(`GET /batches/${id}/rows`, {query: {from}, signal});
    if (shown.length === 0 || shown[0].index !== from) return; // the reader has moved on meanwhile
    drawn = wanted;
    update(range, `${count(from)} to ${count(from + shown.length - 1)}`);
    update(grid, shown.map(card));
    jump.hidden = previous.hidden = next.hidden = batch.rows <= rowsShown;
    previous.disabled = from === 0;
    next.disabled = from + rowsShown >= batch.rows;
  }

  poll(signal, look);
}
