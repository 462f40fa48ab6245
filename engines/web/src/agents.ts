import { type Binary, bytes, optional, text } from "./arguments.js";
import type { Raw } from "./engine.js";
import { alive } from "./errors.js";
import type { Navmesh, Place, Walker } from "./navmesh.js";
import type { Link, Point, Position } from "./types.js";
import type { World } from "./world.js";

export interface AgentOptions {
  walker?: Walker;
  /** In metres a second. */
  speed?: number;
  /** Whether it waits on a link until `finishLink`, while the game plays that out. */
  waitsOnLinks?: boolean;
}

export interface Agent {
  id: number;
  position: Position;
  /** Along x and z, in metres a second. */
  velocity: Point;
  state: "idle" | "planning" | "moving" | "arrived" | "blocked" | "off_mesh" | "on_link";
  crossing: { link: Link; from: Position; to: Position; progress: number } | null;
}

/** Agents that walk a navmesh and avoid each other. */
export class Crowd {
  readonly navmesh: Navmesh;
  #held: Raw.RawCrowd | undefined;

  /** `saved` is from `toBytes`. */
  constructor(navmesh: Navmesh, saved?: Binary) {
    this.navmesh = navmesh;
    this.#held = new navmesh.world.engine.RawCrowd(navmesh.raw, optional(bytes, "what was saved", saved));
  }

  get #raw(): Raw.RawCrowd {
    return alive(this.#held, "crowd");
  }

  /** Gives the agent's id. */
  add(place: Place, options: AgentOptions = {}): number {
    return this.#raw.add(this.navmesh.raw, place, options);
  }

  remove(id: number): void {
    this.#raw.remove(id);
  }

  /** It may be called in every frame, for a target that moves. */
  goTo(id: number, place: Place): void {
    this.#raw.go_to(id, place);
  }

  follow(id: number, leader: number): void {
    this.#raw.follow(id, leader);
  }

  stop(id: number): void {
    this.#raw.stop(id);
  }

  finishLink(id: number): void {
    this.#raw.finish_link(id);
  }

  setSpeed(id: number, speed: number): void {
    this.#raw.set_speed(id, speed);
  }

  /** Moves them all. Searches get what is left of `budget`, in milliseconds. With `Infinity`, every machine gets the same run. */
  update(seconds: number, budget = 1): void {
    this.#raw.update(this.navmesh.raw, seconds, budget);
  }

  agent(id: number): Agent {
    return this.#raw.agent(id);
  }

  agents(): Agent[] {
    return this.#raw.agents();
  }

  toBytes(): Uint8Array {
    return this.#raw.to_bytes();
  }

  dispose(): void {
    this.#held?.free();
    this.#held = undefined;
  }
}

export interface ForagerOptions {
  seed?: number | bigint;
  agent?: AgentOptions;
  /** By default, grass and fruit. A prop that is picked stays, and one that is grazed grows back, after that many seconds. */
  foods?: readonly { kind: string; nourishment: number; harvest: { pick: number } | { graze: number } | "take" }[];
  /** In metres. */
  sight?: number;
  /** In seconds. */
  hungersIn?: number;
  starvesIn?: number;
  tiresIn?: number;
}

export interface Forager {
  id: number;
  position: Position;
  velocity: Point;
  /** From 0 to 1. */
  hunger: number;
  tiredness: number;
  meals: number;
  isAlive: boolean;
  goal: string | null;
  action: string | null;
}

/** Ready-made agents that look for food, eat and rest. */
export class Foragers {
  readonly navmesh: Navmesh;
  #held: Raw.RawForagers | undefined;

  /** `saved` is from `toBytes`, and needs the options that it had. */
  constructor(navmesh: Navmesh, options: ForagerOptions = {}, saved?: Binary) {
    this.navmesh = navmesh;
    this.#held = new navmesh.world.engine.RawForagers(navmesh.raw, options, optional(bytes, "what was saved", saved));
  }

  get #raw(): Raw.RawForagers {
    return alive(this.#held, "herd");
  }

  add(place: Place): number {
    return this.#raw.add(this.navmesh.raw, place);
  }

  scatter(centre: Point, reach: number, count: number): void {
    this.#raw.scatter(this.navmesh.raw, centre, reach, count);
  }

  remove(id: number): void {
    this.#raw.remove(id);
  }

  /** As `Crowd.update`. */
  update(seconds: number, budget = 1): void {
    this.#raw.update(this.navmesh.raw, seconds, budget);
  }

  foragers(): Forager[] {
    return this.#raw.foragers();
  }

  /** Of their state, to check that two machines agree. */
  stateHash(): string {
    return this.#raw.state_hash();
  }

  toBytes(): Uint8Array {
    return this.#raw.to_bytes();
  }

  dispose(): void {
    this.#held?.free();
    this.#held = undefined;
  }
}

/** Facts are whole numbers that are 0 until they are set. A range includes its ends. */
export type Conditions = Readonly<Record<string, boolean | number | { min?: number; max?: number }>>;

export interface Action {
  name: string;
  cost: number;
  needs?: Conditions;
  sets?: Readonly<Record<string, boolean | number>>;
  adds?: Readonly<Record<string, number>>;
}

export interface Goal {
  name: string;
  priority: number;
  wants: Conditions;
  when?: Conditions;
}

/** Plans the cheapest actions towards one agent's most urgent goal, and plans again when its facts change. */
export class Mind {
  #raw: Raw.RawMind;

  /** It lives in the memory of `world`. */
  constructor(world: World, actions: readonly Action[], goals: readonly Goal[]) {
    this.#raw = new world.engine.RawMind(actions, goals);
  }

  set(fact: string, value: boolean | number): void {
    this.#raw.set(text("the fact", fact), value);
  }

  get(fact: string): number {
    return this.#raw.get(text("the fact", fact));
  }

  /** Gives the action to carry out. `seconds` have passed since the last call. */
  think(seconds: number): string | null {
    return this.#raw.think(seconds);
  }

  /** That action is done. */
  succeed(): void {
    this.#raw.succeed();
  }

  /** It does without that action for this long. */
  fail(seconds: number): void {
    this.#raw.fail(seconds);
  }

  get goal(): string | null {
    return this.#raw.goal();
  }

  get plan(): string[] {
    return this.#raw.plan();
  }
}
