package eksreconciler.bench;

import eksreconciler.bench.Meter.Reading;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Call;
import java.time.Duration;
import java.util.List;

/** Long operations in virtual time, against their critical paths and the budget for EKS calls. */
final class LongRuns {
    private static final Duration ROLL = Activity.NODEGROUP_ROLL.typical();
    private static final int CALLS_PER_OPERATION = 40;
    private static final int CALLS_PER_MINUTE = 2;

    private LongRuns() {}

    static ResultTable measure() {
        ResultTable figures = new ResultTable(
                "Long runs in virtual time",
                "Work",
                "Critical path",
                "Took",
                "Goal",
                "EKS calls",
                "Goal",
                "Executions",
                "Longest history, of 25,000");
        row(figures, "30 rolls of 20 minutes", rolls(30, ROLL), ROLL, ROLL);
        Reading upgrade = upgrade();
        Duration bare = Activity.CLUSTER_UPGRADE
                .typical()
                .plus(Activity.INSIGHTS_REFRESH.typical())
                .plus(ROLL)
                .multipliedBy(3);
        // Each hop updates kube-proxy before the nodes and coredns after them.
        row(
                figures,
                "1.30 to 1.33, 6 groups and 5 add-ons",
                upgrade,
                ROLL,
                bare.plus(Activity.ADDON_UPDATE.typical().multipliedBy(2 * 3)));
        figures.row(
                "The same, were add-ons off the path",
                ResultTable.time(bare),
                ResultTable.format("(%.3f)", ResultTable.ratio(upgrade.virtual(), bare)),
                "",
                "",
                "",
                "",
                "");
        Duration week = Duration.ofDays(7);
        row(figures, "One roll of 7 days", rolls(1, week), week, week);
        return figures;
    }

    private static Reading rolls(int groups, Duration each) {
        Meter meter = new Meter();
        meter.seed(Meter.CLUSTER, "1.32");
        meter.eks.account().addTemplateVersion("nodes", null, "m6i.large");
        meter.eks.account().addTemplateVersion("nodes", null, "m6i.xlarge");
        meter.eks.setDuration(Activity.NODEGROUP_ROLL, each);
        meter.converge(Meter.CLUSTER, DesiredCluster.groups(groups, group -> group.from("nodes", 1)));
        return meter.converge(Meter.CLUSTER, DesiredCluster.groups(groups, group -> group.from("nodes", 2)));
    }

    private static Reading upgrade() {
        Meter meter = new Meter();
        DesiredCluster wanted = DesiredCluster.groups(6, group -> group).withAddons(DesiredCluster.USUAL_ADDONS);
        meter.seed(Meter.CLUSTER, "1.30");
        meter.converge(Meter.CLUSTER, wanted.at("1.30"));
        return meter.converge(Meter.CLUSTER, wanted.at("1.33"));
    }

    private static void row(ResultTable figures, String work, Reading reading, Duration roll, Duration criticalPath) {
        List<Duration> operations = reading.calls().stream()
                .filter(Call::landed)
                .map(call -> switch (call.operation()) {
                    case "UpdateNodegroupVersion" -> roll;
                    case "UpdateClusterVersion" -> Activity.CLUSTER_UPGRADE.typical();
                    case "StartInsightsRefresh" -> Activity.INSIGHTS_REFRESH.typical();
                    case "UpdateAddon" -> Activity.ADDON_UPDATE.typical();
                    default -> throw new IllegalStateException(work + " made a needless " + call.operation());
                })
                .toList();
        long budget = (long) CALLS_PER_OPERATION * operations.size()
                + CALLS_PER_MINUTE
                        * operations.stream()
                                .reduce(Duration.ZERO, Duration::plus)
                                .toMinutes();
        double ratio = ResultTable.ratio(reading.virtual(), criticalPath);
        figures.row(
                work,
                ResultTable.time(criticalPath),
                ResultTable.time(reading.virtual()) + ResultTable.format(" (%.3f)", ratio),
                ResultTable.goal("1.03", ratio <= 1.03),
                reading.calls().size(),
                ResultTable.goal(
                        ResultTable.format("%,d", budget), reading.calls().size() <= budget),
                reading.executions(),
                reading.historyEvents());
    }
}
