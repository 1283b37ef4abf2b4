"""Whether the MQTT broker lets the board in."""

from contextlib import closing

from troubleboard.config.mqtt import MqttSettings
from troubleboard.mqtt.connection import BrokerError, Connection
from troubleboard.service.doctor.verdict import Verdict, refused


def check_broker(settings: MqttSettings) -> Verdict:
    """Under a name of its own, since a broker drops the older of two clients with one name."""
    try:
        with closing(Connection(settings, "troubleboard-doctor")) as connection:
            connection.finish()
    except BrokerError as error:
        return refused(error)
    return Verdict("ok", f"{settings.broker} lets us in")
