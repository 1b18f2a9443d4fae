// The view: which segments are listed, in what order, and the sentence that says so. views.py declares its settings,
// and listing.py the shape of a segment. Side 0 is the source, and the translations follow.
const data = JSON.parse(document.getElementById("data").textContent);
const SETTINGS = ["search", "side", "against", "group", "flag", "has", "sort", "order", "only"];
const SEGMENT_VALUES = ["difficulty", "risk"];  // which belong to no side
const measureKeys = data.measures.map(([key]) => key);
const topicTitles = new Map(data.topics);

// report.py compresses the data of a large page into strings.
async function unpack(packed) {
  if (typeof packed !== "string") return packed;
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function valueOf(side, key) {
  return side.values[measureKeys.indexOf(key)] ?? null;
}

function formatValue(value) {
  if (value === null) return "";
  return value.toFixed(Math.abs(value) >= 10 ? 1 : 2).replace("-", "−");
}

function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// Returns -1 if no side has the name.
function sideIndex(name) {
  return name ? data.sideNames.lastIndexOf(name) : -1;
}

class View {
  // `parameters` may come from an address that was edited, or that belongs to another report.
  constructor(parameters) {
    for (const name of SETTINGS) this[name] = parameters.get(name) ?? "";
    if (sideIndex(this.side) < 0) this.side = "";
    if (sideIndex(this.against) < 1 || this.against === this.side) this.against = "";
    if (!measureKeys.includes(this.sort) && !SEGMENT_VALUES.includes(this.sort)) this.sort = this.only = "";
    if (this.order !== "lowest") this.order = "";

    const chosen = [this.side, this.against].map(sideIndex).filter(index => index > 0);
    this.translations = chosen.length ? chosen : [...data.sideNames.keys()].slice(1);
    this.isComparison = Boolean(this.side && this.against) && measureKeys.includes(this.sort);
    this.query = fold(this.search).trim();
    this.number = /^#\d+$/.test(this.query) ? Number(this.query.slice(1)) : null;
    this.bar = /^\d+$/.test(this.only) && this.sort in data.histograms.limits ? Number(this.only) : null;
    this.isChosenTopic = data.topics.map(([key]) => key === this.has || key.startsWith(`${this.has}>`));
  }

  parameters() {
    return new URLSearchParams(SETTINGS.filter(name => this[name]).map(name => [name, this[name]]));
  }

  // Filtering

  isChosenFault([flag]) {
    return this.flag === "any" || this.flag.split(",").includes(flag);
  }

  chosenInstances(translation) {
    return translation.instances.filter(([topic]) => this.isChosenTopic[topic]);
  }

  // Returns the indices of the translations in view that have the chosen flag and topic.
  matchingTranslations(segment) {
    return this.translations.filter(index => {
      const translation = segment.sides[index];
      if (this.flag && !translation.faults.some(fault => this.isChosenFault(fault))) return false;
      return !this.has || this.chosenInstances(translation).length > 0;
    });
  }

  hasQuery(side) {
    side.folded ??= fold(side.text);
    return side.folded.includes(this.query);
  }

  matches(segment) {
    if (this.group && !segment.groups.includes(this.group)) return false;
    const translations = this.matchingTranslations(segment);
    if ((this.flag || this.has) && !translations.length) return false;
    if (this.only && !this.isKeptValue(this.sortValue(segment))) return false;
    if (this.number !== null) return segment.segment === this.number;
    if (!this.query || [0, ...translations].some(index => this.hasQuery(segment.sides[index]))) return true;
    return [segment.id, segment.document].some(text => fold(text).includes(this.query));
  }

  isKeptValue(value) {
    if (value === null) return false;
    if (this.bar === null) return this.only !== "higher" || value > 0;
    const { bins, limits } = data.histograms;
    return Math.min(Math.floor(value * bins / limits[this.sort]), bins - 1) === this.bar;
  }

  // Sorting

  // Returns the chosen text's value, less the other's if two are compared, or else the mean of the texts in view.
  // Returns null where that is undefined.
  sortValue(segment) {
    if (SEGMENT_VALUES.includes(this.sort)) return segment[this.sort];
    const valueIn = index => valueOf(segment.sides[index], this.sort);
    if (!this.side) {
      const values = [0, ...this.translations].map(valueIn).filter(value => value !== null);
      return values.length ? values.reduce((sum, value) => sum + value) / values.length : null;
    }
    const value = valueIn(sideIndex(this.side));
    const rivalValue = this.isComparison ? valueIn(sideIndex(this.against)) : 0;
    return value === null || rivalValue === null ? null : value - rivalValue;
  }

  // Returns the matching segments in order. Sorting drops none: those without a value come last.
  select(segments) {
    const matching = segments.filter(segment => this.matches(segment));
    if (!this.sort) return matching;
    const direction = this.order === "lowest" ? 1 : -1;
    return matching
      .map(segment => ({ segment, value: this.sortValue(segment) }))
      .sort((a, b) => (a.value === null) - (b.value === null) || direction * (a.value - b.value))
      .map(({ segment }) => segment);
  }

  // Returns the index of the translation on which a segment opens: that with what was looked for, or else with a fault.
  openingSide(segment) {
    const matching = this.matchingTranslations(segment);
    const withQuery = this.query ? matching.find(index => this.hasQuery(segment.sides[index])) : undefined;
    const withFault = this.side || this.has ? undefined : matching.find(index => segment.sides[index].faults.length);
    return withQuery ?? withFault ?? matching[0];
  }

  // Saying what is listed

  sortTitle() {
    if (SEGMENT_VALUES.includes(this.sort)) return this.sort;
    const [, title] = data.measures[measureKeys.indexOf(this.sort)];
    if (this.isComparison) return `${title} in ${this.side} less that in ${this.against}`;
    return this.side ? `${title} in ${this.side}` : `${title} (the mean of the texts)`;
  }

  valueCondition() {
    if (this.only === "higher") return `with ${this.sortTitle()} above 0`;
    if (this.bar === null) return `with a value of ${this.sortTitle()}`;
    const { bins, limits } = data.histograms;
    const edge = bar => bar * limits[this.sort] / bins;
    const end = this.bar === bins - 1 ? "up" : `to under ${edge(this.bar + 1)}`;
    return `with ${this.sortTitle()} from ${edge(this.bar)} ${end}`;
  }

  conditions() {
    const names = this.translations.map(index => data.sideNames[index]);
    const where = names.length > 2 ? "some translation" : names.join(" or ");
    const flags = this.flag === "any" ? "a flag" : `the flag ${this.flag.replaceAll(",", " or ")}`;
    const group = /^\d/.test(this.group) ? `of ${this.group} words` : `in the group “${this.group.replaceAll("_", " ")}”`;
    return [
      this.group && group,
      this.flag && `with ${flags} in ${where}`,
      this.has && `with ${topicTitles.get(this.has) ?? this.has} in ${where}`,
      this.query && (this.number === null ? `that contain “${this.search.trim()}”` : `numbered ${this.number}`),
      this.only && this.valueCondition(),
    ].filter(Boolean);
  }

  describe(matching, listedCount) {
    const conditions = this.conditions();
    const isSample = listedCount < data.total;
    const all = formatCount(listedCount, isSample ? "sampled segment" : "segment");
    const count = matching.length.toLocaleString("en");
    const sentences = [conditions.length ? `${count} of the ${all}: those ${conditions.join(", and ")}.` : `All ${all}.`];
    if (this.has && matching.length) {
      const translations = matching.flatMap(segment => this.matchingTranslations(segment).map(index => segment.sides[index]));
      const instances = translations.flatMap(translation => this.chosenInstances(translation));
      sentences.push(`It occurs ${formatCount(instances.length, "time")} in them.`);
    }
    if (this.sort && matching.length) {
      const unvalued = matching.filter(segment => this.sortValue(segment) === null).length;
      const order = this.order || "highest";
      if (unvalued === matching.length) {
        sentences.push(`None has a value of ${this.sortTitle()}, so they stay in order.`);
      } else {
        sentences.push(this.only ? `The ${order} comes first.` : `By ${this.sortTitle()}, ${order} first.`);
        if (unvalued) sentences.push(`Those without a value (${unvalued.toLocaleString("en")}) come last.`);
      }
    }
    if (isSample) sentences.push(`The figures above count all ${formatCount(data.total, "segment")}.`);
    return sentences.join(" ");
  }
}
