"""Whether the MQTT broker lets the board in."""

from contextlib import closing

from troubleboard.config.settings import MqttSettings
from troubleboard.mqtt.connection import BrokerError, Connection, new_client_id
from troubleboard.service.doctor.verdict import Verdict, refused


def check_broker(settings: MqttSettings) -> Verdict:
    try:
        with closing(Connection(settings, new_client_id())) as connection:
            connection.finish()
    except BrokerError as error:
        return refused(error)
    return Verdict("ok", f"{settings.broker} lets us in")
