import {call, poll, request, sentence} from './api.js';
import {histogram} from './charts.js';
import {badge, bar, count, duration, el, figure, name, percent, plural, rate, table, thumbnail, update} from './dom.js';
import {searchColumns, timeLeft} from './fleet.js';

const rowsShown = 24;
const statuses = ['solved', 'unsolvable', 'over_limit', 'gave_up', 'invalid', 'failed', 'waiting'];
const when = time => new Date(time).toLocaleString('en', {dateStyle: 'medium', timeStyle: 'short'});

function figures(batch) {
  const answered = figure('Answered', count(batch.answered), 'of ' + plural(batch.rows, 'row'));
  if (batch.state === 'running') {
    return [
      answered,
      figure('Threads', count(batch.threads), batch.priority + ' priority'),
      figure('Throughput', rate(batch.rows_per_second), 'rows a second'),
      figure('Time left', timeLeft(batch), batch.searches ? 'with ' + plural(batch.searches.length, 'long search', 'long searches') : 'at that rate'),
    ];
  }
  const solved = batch.statuses.solved || 0;
  const moves = Object.entries(batch.lengths || {}).reduce((total, [length, rows]) => total + length * rows, 0);
  return [
    answered,
    figure('Solved', percent(solved / (batch.rows || 1)), plural(solved, 'row')),
    figure('Mean length', batch.lengths ? (moves / solved).toFixed(1) : '–', 'moves'),
    batch.expires ? figure('Kept for', duration(Math.max(Date.parse(batch.expires) - Date.now(), 0) / 1000), 'until ' + when(batch.expires)) :
      figure('Kept for', '–', 'no end is set'),
  ];
}

function summary(batch) {
  const found = Object.entries({...batch.statuses, waiting: batch.rows - batch.answered})
    .filter(([, rows]) => rows > 0).sort(([a], [b]) => statuses.indexOf(a) - statuses.indexOf(b));
  return [
    el('div', {class: 'figures'}, figures(batch)),
    el('div', {class: 'pair'},
      el('section', {class: 'card'}, el('h2', {}, 'Statuses'),
        found.length === 0 && el('p', {class: 'empty'}, 'The batch has no rows.'),
        found.map(([status, rows]) => el('div', {class: status},
          el('div', {class: 'spread'}, badge(status), el('span', {class: 'number'}, count(rows))), bar(rows / batch.rows, status)))),
      el('section', {class: 'card'}, batch.lengths ? histogram(batch.lengths) : [
        el('h2', {}, 'Lengths'),
        el('p', {class: 'empty'}, batch.submitted ? 'No row is solved.' : 'The results of this batch go to the command that runs it.'),
      ])),
    batch.searches && el('section', {class: 'card'}, el('h2', {}, 'Long searches'), table(searchColumns, batch.searches.slice(0, 25))),
  ];
}

function outcome(row) {
  if (row.status === 'solved') return plural(row.length, 'move');
  if (row.status === 'gave_up') return `at least ${plural(row.lower_bound || 0, 'move')}` + (row.found_moves ? `, at most ${row.found_moves.length}` : '');
  return row.error;
}

function card(row) {
  return thumbnail(row, row.picture, 'Row ' + count(row.index),
    el('div', {class: 'outcome', title: row.moves || row.error || false}, badge(row.status || 'waiting'), ' ', name(outcome(row))));
}

const isContest = batch => Boolean(batch.labels && batch.labels.judge);

async function save(batch, format) {
  // A link cannot carry the token, so the results are fetched and then saved. One that is cut off fails here.
  const contest = isContest(batch);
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

  // attempt makes a listener. Its control is busy, and ignores a second press, until the action ends.
  const attempt = action => async event => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.hasAttribute('aria-busy')) return;
    control.setAttribute('aria-busy', true);
    trouble.hidden = true;
    try {
      await Promise.resolve(action()).finally(() => control.removeAttribute('aria-busy'));
      await look();
    } catch (error) {
      trouble.hidden = signal.aborted;
      update(trouble, name(sentence(error.message)));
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
      if (!await ask(main, 'Delete this batch?', warning, el('button', {value: 'yes', class: 'primary danger'}, 'Delete'))) return;
      await call(`DELETE /batches/${id}`);
      location.hash = '#/';
    }, 'danger'),
  };
  const moveTo = index => {
    from = Math.max(0, Math.min(index, batch.rows - 1));
  };
  const jump = el('input', {type: 'number', min: 0, placeholder: 'Go to row', 'aria-label': 'Go to row', required: true});
  const previous = button('Previous', () => moveTo(from - rowsShown));
  const next = button('Next', () => from + rowsShown < batch.rows && moveTo(from + rowsShown));
  const rows = el('section', {class: 'card', hidden: true},
    el('div', {class: 'spread'}, el('h2', {}, 'Rows ', range),
      el('form', {class: 'actions pager', onsubmit: attempt(() => moveTo(jump.valueAsNumber))}, jump, previous, next)),
    grid);
  main.append(el('div', {class: 'spread'}, title, el('div', {class: 'actions fill'}, Object.values(buttons))), trouble, top, rows);

  async function look() {
    try {
      batch = await call('GET /batches/' + id, {signal});
    } catch (error) {
      if (error.status !== 404) throw error;
      main.replaceChildren(el('section', {class: 'card'},
        el('p', {class: 'empty'}, 'The server does not have this batch. It has ended, expired or been deleted. ', el('a', {href: '#/'}, 'See the fleet'), '.')));
      return 'done';
    }
    const stored = batch.submitted && batch.state !== 'submitting';
    const unproved = batch.statuses.gave_up || batch.statuses.failed || batch.state === 'cancelled';
    document.title = `${batch.name || id} · fewest`;
    update(title, el('h1', {}, name(batch.name || id), ' ', badge(batch.state)),
      el('p', {class: 'faint'}, id, ' · ', name(batch.owner), ' · ', el('time', {}, when(batch.created))));
    update(top, summary(batch));
    update(buttons.lines, isContest(batch) ? 'Download the answers' : 'Download JSON Lines');
    buttons.lines.hidden = !stored || batch.answered === 0;
    buttons.csv.hidden = buttons.lines.hidden || isContest(batch);
    buttons.cancel.hidden = batch.state !== 'running';
    buttons.retry.hidden = !stored || !unproved;
    buttons.remove.hidden = false;
    rows.hidden = !stored || batch.rows === 0;
    if (!rows.hidden) await showRows();
  }

  async function showRows() {
    const wanted = JSON.stringify([from, batch.state, batch.statuses]);
    if (wanted === drawn) return;
    const shown = await call(`GET /batches/${id}/rows`, {query: {from}, signal});
    if (shown.length === 0 || shown[0].index !== from) return; // the user has turned the page meanwhile
    drawn = wanted;
    update(range, `${count(from)} to ${count(from + shown.length - 1)}`);
    update(grid, shown.map(card));
    jump.hidden = previous.hidden = next.hidden = batch.rows <= rowsShown;
    // A disabled button would lose the focus.
    previous.setAttribute('aria-disabled', from === 0);
    next.setAttribute('aria-disabled', from + rowsShown >= batch.rows);
  }

  poll(signal, look);
}
