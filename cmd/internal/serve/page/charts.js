import {count, duration, el, figure, plural} from './dom.js';

// plot draws one field of the samples over time, under its present value and that value's unit. Spell makes text of a value.
export function plot(title, samples, field, spell, present, unit) {
  const width = 600;
  const height = 100;
  const end = Date.parse(samples[samples.length - 1].time);
  const span = Math.max(end - Date.parse(samples[0].time), 30000);
  const peak = Math.max(...samples.map(sample => sample[field]));
  const points = samples.map(sample => [
    (width * (1 - (end - Date.parse(sample.time)) / span)).toFixed(1),
    (height - 2 - (height - 6) * sample[field] / (peak || 1)).toFixed(1),
  ]);
  const line = 'M' + points.join('L');
  return el('section', {class: 'card plot ' + field},
    el('div', {class: 'spread'}, figure(title, spell(present), unit), el('span', {class: 'faint'}, peak > 0 && 'peak ' + spell(peak))),
    el('svg', {viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': `${title}, with a peak of ${spell(peak)}`},
      el('line', {x1: 0, x2: width, y1: height - 2, y2: height - 2}),
      el('path', {class: 'area', d: `${line}V${height - 2}H${points[0][0]}z`}),
      el('path', {d: line})),
    el('div', {class: 'spread faint'}, el('span', {}, duration(span / 1000) + ' ago'), el('span', {}, 'now')));
}

// histogram draws counts by length, with several lengths to a column if there are many.
export function histogram(lengths) {
  const mostColumns = 48;
  const found = Object.keys(lengths).map(Number);
  const low = Math.min(...found);
  const high = Math.max(...found);
  const step = Math.ceil((high - low + 1) / mostColumns);
  const columns = new Array(Math.floor((high - low) / step) + 1).fill(0);
  for (const length of found) columns[Math.floor((length - low) / step)] += lengths[length];
  const tallest = Math.max(...columns);
  const describe = (n, i) => `${low + i * step}${step > 1 ? ' to ' + (low + (i + 1) * step - 1) : ''} moves: ${plural(n, 'row')}`;
  const every = Math.ceil(columns.length / 8);
  return [
    el('div', {class: 'spread'}, el('h2', {}, 'Lengths'), el('span', {class: 'faint'}, `shortest ${count(low)}, longest ${plural(high, 'move')}`)),
    el('div', {class: 'histogram', role: 'img', 'aria-label': columns.map(describe).join(', ')},
      columns.map((n, i) => el('div', {title: describe(n, i), class: n > 0 && 'some', share: n / tallest},
        i === columns.indexOf(tallest) && el('span', {class: 'above'}, plural(n, 'row')),
        i % every === 0 && el('span', {}, String(low + i * step))))),
  ];
}
