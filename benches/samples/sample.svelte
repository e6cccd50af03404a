<script lang="ts">
import { onMount } from "svelte";
import TaskRow from "./TaskRow.svelte";
import type { Task } from "./task";
import { loadTasks, saveTask } from "./api";
import { formatDay, isOverdue } from "./dates";

const { project }: { project: string } = $props();

type Filter = "all" | "open" | "overdue";

const filters: Filter[] = ["all", "open", "overdue"];
let tasks = $state<Task[]>([]);
let filter = $state<Filter>("open");
let draft = $state<string>("");
let failure = $state<string | undefined>(undefined);

function matches(task: Task, wanted: Filter): boolean {
  switch (wanted) {
    case "open":
      return !task.done;
    case "overdue":
      return !task.done && isOverdue(task.due);
    default:
      return true;
  }
}

const shown = $derived.by(() =>
  tasks.filter((task) => matches(task, filter)).sort((one, other) => one.due - other.due),
);

async function store(task: Task): Promise<void> {
  try {
    const saved = await saveTask(project, task);
    tasks = [...tasks.filter(({ id }) => id !== saved.id), saved];
    failure = undefined;
  } catch (error) {
    failure = `Could not save "${task.title}": ${error}`;
  }
}

async function add(): Promise<void> {
  const title = draft.trim().replace(/\s+/g, " ");
  if (title.length === 0) return;
  await store({ id: crypto.randomUUID(), title, done: false, due: Date.now() });
  draft = "";
}

const toggle = (task: Task) => store({ ...task, done: !task.done });

async function download(): Promise<void> {
  const { toCsv } = await import("./csv");
  await navigator.clipboard.writeText(toCsv(shown));
}

onMount(async () => {
  tasks = await loadTasks(project);
});
</script>

<form onsubmit={add}>
  <input bind:value={draft} placeholder="What is next?" />
  <select bind:value={filter}>
    {#each filters as name}<option>{name}</option>{/each}
  </select>
</form>
{#if failure}<p class="failure">{failure}</p>{/if}
<ul>
  {#each shown as task (task.id)}
    <TaskRow day={formatDay(task.due)} ontoggle={() => toggle(task)}>{task.title}</TaskRow>
  {/each}
</ul>
<button onclick={download}>Copy {shown.length} tasks</button>

<style>
.failure {
  color: firebrick;
}
</style>
