import { effect, signal } from "@preact/signals";
import type { Input, Output } from "../engine/client";
import { counted, figure } from "../format";
import { view } from "../state/navigation";
import { attempt, make, notifyUndoable, opening } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { Consequences } from "../ui/Consequences";
import { Button, given, TextField } from "../ui/controls";
import { Obstacle } from "../ui/Findings";
import { Icon } from "../ui/Icon";
import { Callout, Card, Empty, Heading, Some } from "../ui/layout";
import { download } from "../ui/transfer";

type Advice = Output<"advise">;

const UNTOUCHED = { price: "", keep: "", throughput: "", backingName: "" };
const form = signal(UNTOUCHED);

effect(() => {
  opening.value;
  form.value = UNTOUCHED;
});

/** A comma between digits is a decimal comma, which the engine refuses, and not the end of an entry. */
function listOf(text: string): string[] {
  return text.split(/(?<!\d),|,(?!\d)|;/).flatMap((item) => given(item) ?? []);
}

function optionsOf({ price, keep, throughput, backingName }: typeof form.value): Input<"advise">[0] {
  // An entry without a rate goes to the engine too, which says what is wrong with it.
  const rates = listOf(throughput).map((item) => /^([^\s=:]*)[\s=:]*(.*)$/.exec(item)?.slice(1) ?? []);
  return {
    pricePerPartition: given(price) && Number.isFinite(Number(price)) ? Number(price) : undefined,
    keep: keep.split(/[\s,;]+/).filter(Boolean),
    throughput: Object.fromEntries(rates),
    backingName: given(backingName),
  };
}

function showConcentration(): void {
  view.value = "concentration";
}

function apply({ files }: Advice): Promise<boolean> {
  return attempt("apply the proposal", async () => {
    await make("takeAdvice", optionsOf(form.peek()));
    showConcentration();
    notifyUndoable(`Added the proposal to ${files.join(", ")}.`);
  });
}

function Comparison({ title, before, after }: { title: string; before: number; after: number }) {
  const most = Math.max(before, after, 1);
  const change = before > 0 ? Math.round((100 * (after - before)) / before) : 0;
  return (
    <div class="stat comparison">
      <dt>{title}</dt>
      <dd>
        <p>
          <span class="before">{figure(before)}</span>
          <Icon name="arrow" />
          <span class="visually-hidden">becomes</span>
          {figure(after)}
          <small class={change < 0 ? "gain" : ""}>{`${change < 0 ? "−" : "+"}${Math.abs(change)}%`}</small>
        </p>
        <div class="bar" aria-hidden="true">
          <span style={{ width: `${(100 * after) / most}%` }} />
        </div>
      </dd>
    </div>
  );
}

function Group({
  group: { backingTopic, topics, rules, partitionsBefore, costs },
}: {
  group: Advice["groups"][number];
}) {
  return (
    <li class="stack tight">
      <p>
        <strong>{counted(topics.length, "topic")}</strong> with {counted(partitionsBefore, "partition")} onto{" "}
        <code>{backingTopic.name}</code> with <strong>{figure(backingTopic.partitions ?? 0)}</strong>
      </p>
      <pre class="code">{rules.map(({ pattern }) => pattern).join("\n")}</pre>
      <details>
        <summary>Its topics</summary>
        <Some items={topics}>
          {(shown) => (
            <p class="chips">
              {shown.map((name) => (
                <code key={name}>{name}</code>
              ))}
            </p>
          )}
        </Some>
      </details>
      {costs.map((cost) => (
        <p class="hint" key={cost}>
          {cost}
        </p>
      ))}
    </li>
  );
}

function Proposal({ advice }: { advice: Advice }) {
  const { before, after, preview } = advice;
  // Topics that exist stay physical until they are deleted and created again.
  const isGradual = !preview.refusal && preview.partitions > after.partitions && advice.isOnExisting;
  if (advice.groups.length === 0) {
    return (
      <Empty icon="advisor" title="Nothing to propose">
        <p>No group of these topics would save partitions by sharing a backing topic.</p>
      </Empty>
    );
  }
  return (
    <>
      {preview.refusal && <Obstacle lead="It cannot be applied" refusal={preview.refusal} />}
      <Consequences findings={preview.brings} />
      {isGradual && (
        <Callout tone="warning">
          A topic that exists is not concentrated by a new rule. Applying this only adds the backing topics; the saving
          comes as each topic is deleted and re-created.
        </Callout>
      )}
      <dl class="stats">
        {isGradual && (
          <Comparison title="Physical partitions once applied" before={before.partitions} after={preview.partitions} />
        )}
        <Comparison
          title={isGradual ? "After re-creation" : "Physical partitions"}
          before={before.partitions}
          after={after.partitions}
        />
        <Comparison title="Replicas" before={before.replicas} after={after.replicas} />
        {before.cost !== undefined && <Comparison title="Cost" before={before.cost} after={after.cost ?? 0} />}
      </dl>
      <Card
        title="Proposal"
        actions={
          <Button icon="download" onClick={() => download("concentration-rules.yaml", advice.conduktor)}>
            For Conduktor
          </Button>
        }
      >
        <Some items={advice.groups}>
          {(shown) => (
            <ul class="rows">
              {shown.map((group) => (
                <Group key={group.backingTopic.name} group={group} />
              ))}
            </ul>
          )}
        </Some>
      </Card>
      <Card title="What it costs you">
        <ul class="bullets">
          {advice.costs.map((cost) => (
            <li key={cost}>{cost}</li>
          ))}
        </ul>
      </Card>
    </>
  );
}

export function AdvisorView() {
  const { value: advice, error, isCurrent } = useAnswer("advise", optionsOf(form.value));
  const field = (name: keyof typeof form.value) => ({
    value: form.value[name],
    onInput(text: string) {
      form.value = { ...form.value, [name]: text };
    },
  });
  const errors = advice?.preview.brings.filter(({ severity }) => severity === "error").length ?? 0;
  const isBadPrice = !Number.isFinite(Number(form.value.price));
  return (
    <div class="page stack" aria-busy={!isCurrent}>
      <Heading title="Advisor" lead="Cut the partition bill by concentrating quiet topics behind a gateway.">
        <Button onClick={showConcentration}>Write a rule yourself</Button>
        <Button
          tone={errors > 0 ? "danger" : "primary"}
          disabled={!isCurrent || !advice?.files.length}
          onClick={() => advice && apply(advice)}
        >
          {errors > 0 ? `Apply with ${counted(errors, "error")}` : "Apply the proposal"}
        </Button>
      </Heading>
      <div class="split advisor">
        <div class="stack">
          {error && <Callout tone="error">{error}</Callout>}
          {advice && <Proposal advice={advice} />}
        </div>
        <div class="stack">
          <Card title="What you know">
            <div class="stack">
              <TextField
                label="Price of a partition"
                placeholder="1.50"
                isInvalid={isBadPrice}
                hint={isBadPrice ? "Write a number, such as 1.50." : "In any currency, for any period"}
                {...field("price")}
              />
              <TextField
                label="Throughput per second"
                placeholder="shop.clicks=20MB, audit.*=10kB"
                hint="Busy topics keep their own partitions"
                {...field("throughput")}
              />
              <TextField label="Never concentrate" placeholder="payments.*, orders" {...field("keep")} />
              <TextField
                label="Backing topics' names"
                placeholder="concentrated-{n}"
                hint="{n} is the number"
                {...field("backingName")}
              />
              {advice && advice.assumptions.length > 0 && (
                <ul class="bullets hint" aria-label="Assumptions">
                  {advice.assumptions.map((assumption) => (
                    <li key={assumption}>{assumption}</li>
                  ))}
                </ul>
              )}
            </div>
          </Card>
          {advice && advice.leftOut.length > 0 && (
            <Card title={`Left out: ${counted(advice.leftOut.length, "topic")}`}>
              <Some items={advice.leftOut} step={8}>
                {(shown) => (
                  <ul class="rows">
                    {shown.map((own) => (
                      <li key={own}>
                        <code>{own.topic}</code>
                        <p class="hint">{own.message}</p>
                      </li>
                    ))}
                  </ul>
                )}
              </Some>
            </Card>
          )}
        </div>
      </div>
    </div>
  );
}
