import { oneLine } from "../../core/text.ts";
import { redact } from "../../secrets/redact.ts";
import type { Story } from "../../trail/facts.ts";
import { numberOf, textOf } from "../../trail/files.ts";
import { type Block, blocksOf } from "./rows.ts";

const MAX_TASKS = 50;

const taskText = (value: unknown): string => oneLine(redact(textOf(value) ?? ""), 160);

/** The model's task list after one tool call. */
export function tasksAfter(tasks: Story["tasks"], { name, input = {} }: Block): Story["tasks"] {
  if (name === "TodoWrite") {
    const todos = blocksOf(input.todos).slice(0, MAX_TASKS) as Record<string, unknown>[];
    return todos.map(({ content, status }) => ({ text: taskText(content), status: taskText(status) }));
  }
  if (name === "TaskCreate") {
    // The client numbers tasks from 1.
    const id = String(Number(tasks.at(-1)?.id ?? 0) + 1);
    return [...tasks, { id, text: taskText(input.subject), status: "pending" }].slice(-MAX_TASKS);
  }
  if (name !== "TaskUpdate") return tasks;
  return tasks.map((task) =>
    task.id === (textOf(input.taskId) ?? String(numberOf(input.taskId)))
      ? { ...task, text: taskText(input.subject) || task.text, status: taskText(input.status) || task.status }
      : task
  );
}
