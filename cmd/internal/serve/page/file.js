import {call, sentence} from './api.js';
import {el, name, picture, update} from './dom.js';

// offeredOptions returns what each option of an upload does, from the server's own description.
async function offeredOptions(signal) {
  const description = await call('GET /openapi.json', {signal});
  return new Map(description.paths['/batches'].post.parameters.map(parameter => [parameter.name, parameter.description]));
}

function recordCard(record, svg) {
  return el('li', {},
    el('div', {class: 'frame faint'}, svg ? picture(svg, `The board in line ${record.line}`) : 'No board'),
    el('strong', {class: 'clip'}, `Line ${record.line}`, record.id !== undefined && [' · ', name(String(record.id))]),
    el('div', {class: 'faint'}, name(record.error || record.kind)));
}

export function fileView(main, signal) {
  document.title = 'Solve a file · fewest';
  let file = null;
  let offered = new Map();
  let latest = 0; // the number of the last inspection, since answers can overtake each other
  const fields = new Map();

  const chooser = el('input', {type: 'file', class: 'unseen', onchange: () => choose(chooser.files[0])});
  const chosen = el('span', {}, el('strong', {}, 'Drop a file of boards here'), ', or choose one');
  const zone = el('label', {class: 'drop'}, chooser, chosen, el('span', {class: 'faint'}, 'JSON, CSV or plain text, with puzzles, marble boards or Sokoban levels'));
  const reading = el('section', {class: 'card', hidden: true, 'aria-live': 'polite'});
  const list = el('div', {class: 'options'});
  const adder = el('select', {'aria-label': 'Add an option', onchange: () => {
    fieldFor(adder.value).focus();
    adder.selectedIndex = 0;
  }}, el('option', {}, 'Add an option…'));
  const solve = el('button', {type: 'button', class: 'primary', disabled: true, onclick: submit}, 'Solve');
  const settings = el('section', {class: 'card', hidden: true}, el('h2', {}, 'Options'), list, el('div', {class: 'spread'}, adder, solve));
  const view = el('div', {class: 'stack', ondrop: drop, ondragover: hover, ondragleave: hover}, el('h1', {}, 'Solve a file'), zone, reading, settings);
  main.append(view);

  function hover(event) {
    event.preventDefault();
    zone.classList.toggle('over', event.type === 'dragover');
  }

  function drop(event) {
    hover(event);
    choose(event.dataTransfer.files[0]);
  }

  function choose(picked) {
    if (!picked) return;
    file = picked;
    fields.clear(); // they were for another file
    list.replaceChildren();
    update(chosen, el('strong', {}, name(file.name)), ' is chosen. Drop another, or choose one');
    inspect();
  }

  function fieldFor(option) {
    if (!fields.has(option)) {
      fields.set(option, el('input', {name: option, autocapitalize: 'off', spellcheck: 'false', onchange: inspect}));
      list.append(el('label', {}, el('code', {}, '--' + option), fields.get(option), el('span', {class: 'faint'}, offered.get(option))));
    }
    return fields.get(option);
  }

  function query() {
    const given = [...fields].filter(([, field]) => field.value !== '').map(([option, field]) => [option, field.value]);
    return {name: [...file.name].slice(0, 50).join(''), ...Object.fromEntries(given)};
  }

  async function inspect() {
    const own = ++latest;
    solve.disabled = true;
    try {
      if (offered.size === 0) {
        offered = await offeredOptions(signal);
        adder.append(...[...offered.keys()].sort().map(option => el('option', {value: option}, '--' + option)));
      }
      const found = await call('POST /inspect', {query: query(), body: file, signal});
      if (own !== latest) return;
      show(el('h2', {}, 'How it will be read'),
        el('dl', {},
          el('dt', {}, 'Format'), el('dd', {}, name([found.format, (found.why || []).join('; ')].filter(Boolean).join(': '))),
          el('dt', {}, 'Goal of puzzles'), el('dd', {}, name(found.goal))),
        found.records.length ? el('ol', {class: 'rows'}, found.records.map((record, i) => recordCard(record, found.pictures[i]))) :
          el('p', {class: 'empty'}, 'The file has no record.'));
      solve.disabled = found.records.length === 0;
    } catch (error) {
      if (own === latest) refuse(error);
    }
  }

  function show(...content) {
    reading.replaceChildren(...content);
    reading.hidden = settings.hidden = false;
  }

  // refuse shows the cause, a button for each way to read the file, and a field for each option that the cause names.
  function refuse(error) {
    const settle = flags => () => {
      for (let i = 0; i < flags.length; i += 2) fieldFor(flags[i].slice(2)).value = flags[i + 1];
      inspect();
    };
    const choices = (error.choices || []).filter(choice => choice.flags.every((word, i) => i % 2 === 1 || offered.has(word.slice(2))));
    show(el('h2', {}, 'It cannot be solved as it is'),
      el('p', {class: 'notice bad'}, name(sentence(choices.length ? error.reason : error.message))),
      ...choices.map(choice => el('div', {class: 'choice'}, el('button', {onclick: settle(choice.flags)}, choice.flags.join(' ')), name(choice.makes))));
    for (const [, option] of error.message.matchAll(/--([a-z-]+)/g)) {
      if (offered.has(option)) fieldFor(option);
    }
  }

  async function submit() {
    solve.disabled = true;
    try {
      location.hash = '#/batch/' + (await call('POST /batches', {query: query(), body: file, signal})).id;
    } catch (error) {
      refuse(error);
      solve.disabled = false;
    }
  }
}
