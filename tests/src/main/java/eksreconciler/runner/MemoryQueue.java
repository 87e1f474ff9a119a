package eksreconciler.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.run.port.Queue;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** SQS and its event source mapping, set as in template.yaml. */
public final class MemoryQueue implements Queue {
    public static final int BATCH = 10;
    public static final int MOST_RECEIVES = 5;
    public static final Duration VISIBILITY = Duration.ofMinutes(12);

    private record Delivery(String id, String body, int receives) {}

    private final Scheduler scheduler;
    private final Supplier<Functions> functions;
    private final List<Delivery> visible = new ArrayList<>();
    private final List<String> deadLetters = new ArrayList<>();
    private int sent;
    private boolean polling;

    MemoryQueue(Scheduler scheduler, Supplier<Functions> functions) {
        this.scheduler = scheduler;
        this.functions = functions;
    }

    @Override
    public void send(List<Message> messages) {
        for (Message message : messages) {
            Execution.within(900, message.delay().toSeconds(), "A message's delay");
            show(new Delivery("message-" + ++sent, message.body(), 0), message.delay());
        }
    }

    public void send(String body) {
        send(List.of(new Message(body, Duration.ZERO)));
    }

    @Override
    public void deadLetter(String body, String reason) {
        deadLetters.add(body);
    }

    public List<String> deadLetters() {
        return deadLetters;
    }

    private void show(Delivery delivery, Duration delay) {
        scheduler.after(delay, () -> {
            visible.add(delivery);
            wake();
        });
    }

    private void wake() {
        if (!polling && !visible.isEmpty()) {
            polling = true;
            scheduler.after(Functions.LATENCY, this::poll);
        }
    }

    private void poll() {
        List<Delivery> head = visible.subList(0, Math.min(BATCH, visible.size()));
        List<Delivery> batch = List.copyOf(head);
        head.clear();
        polling = false;
        wake();
        ObjectNode bodies = Json.MAPPER.createObjectNode();
        batch.forEach(delivery -> bodies.put(delivery.id(), delivery.body()));
        functions.get().dispatch(Functions.Name.TRIGGER, bodies.toString(), reply -> answered(batch, reply));
    }

    private void answered(List<Delivery> batch, Functions.Reply reply) {
        for (Delivery delivery : batch) {
            if (reply.error() == null
                    && !List.of(Json.read(reply.payload(), String[].class)).contains(delivery.id())) {
                continue;
            }
            if (delivery.receives() + 1 == MOST_RECEIVES) {
                deadLetters.add(delivery.body());
            } else {
                show(new Delivery(delivery.id(), delivery.body(), delivery.receives() + 1), VISIBILITY);
            }
        }
    }
}
