"""Alerts and action groups."""

from wizard.deployment.alerts import ActionGroup, LogAlert, MetricAlert
from wizard.reader.register import reads
from wizard.reader.views import Settings, View


@reads(ActionGroup)
def action_group(view: View) -> Settings:
    receivers = view["email_receiver | properties.emailReceivers"]
    return {
        "short_name": view["short_name | properties.groupShortName"].required(),
        "emails": receivers.all_known(lambda item: item["email_address | emailAddress"].required()),
    }


@reads(MetricAlert)
def metric_alert(view: View) -> Settings:
    criterion, scopes = view["criteria | properties.criteria.allOf"], view["scopes | properties.scopes"]
    dimension, action = criterion["dimension | dimensions"], view["action | properties.actions"]
    return {
        "watched": view.links.required(scopes.first()),
        "description": view["description | properties.description"].word(),
        "namespace": criterion["metric_namespace | metricNamespace"].word(),
        "metric": criterion["metric_name | metricName"].required(),
        "aggregation": criterion["aggregation | timeAggregation"].required(),
        "window": view["window_size | properties.windowSize"].text("PT5M"),
        "dimension": dimension["name"].word(),
        "values": dimension["values"].texts(),
        "threshold": criterion["threshold"].number(),
        "action_group": view.links.by_id(action["action_group_id | actionGroupId"], ActionGroup),
    }


@reads(LogAlert)
def log_alert(view: View) -> Settings:
    criterion, scopes = view["criteria | properties.criteria.allOf"], view["scopes | properties.scopes"]
    return {
        "watched": view.links.required(scopes.first()),
        "query": criterion["query"].required(),
        "aggregation": criterion["time_aggregation_method | timeAggregation"].word(),
        "measured_column": criterion["metric_measure_column | metricMeasureColumn"].word(),
        "skips_validation": view["skip_query_validation | properties.skipQueryValidation"].flag(),
    }
