<script setup lang="ts">
import { computed, onMounted, ref } from "vue";
import TaskRow from "./TaskRow.vue";
import type { Task } from "./task";
import { loadTasks, saveTask } from "./api";
import { formatDay, isOverdue } from "./dates";

const { project } = defineProps<{ project: string }>();

type Filter = "all" | "open" | "overdue";

const filters: Filter[] = ["all", "open", "overdue"];
const tasks = ref<Task[]>([]);
const filter = ref<Filter>("open");
const draft = ref<string>("");
const failure = ref<string | undefined>(undefined);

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

const shown = computed(() =>
  tasks.value.filter((task) => matches(task, filter.value)).sort((one, other) => one.due - other.due),
);

async function store(task: Task): Promise<void> {
  try {
    const saved = await saveTask(project, task);
    tasks.value = [...tasks.value.filter(({ id }) => id !== saved.id), saved];
    failure.value = undefined;
  } catch (error) {
    failure.value = `Could not save "${task.title}": ${error}`;
  }
}

async function add(): Promise<void> {
  const title = draft.value.trim().replace(/\s+/g, " ");
  if (title.length === 0) return;
  await store({ id: crypto.randomUUID(), title, done: false, due: Date.now() });
  draft.value = "";
}

const toggle = (task: Task) => store({ ...task, done: !task.done });

async function download(): Promise<void> {
  const { toCsv } = await import("./csv");
  await navigator.clipboard.writeText(toCsv(shown.value));
}

onMounted(async () => {
  tasks.value = await loadTasks(project);
});
</script>

<template>
  <form @submit.prevent="add">
    <input v-model="draft" placeholder="What is next?" />
    <select v-model="filter">
      <option v-for="name in filters" :key="name">{{ name }}</option>
    </select>
  </form>
  <p v-if="failure" class="failure">{{ failure }}</p>
  <ul>
    <task-row v-for="task in shown" :key="task.id" :day="formatDay(task.due)" @toggle="toggle(task)">
      {{ task.title }}
    </task-row>
  </ul>
  <button @click="download">Copy {{ shown.length }} tasks</button>
</template>

<style>
.failure {
  color: firebrick;
}
</style>
