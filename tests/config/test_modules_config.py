"""The keys that say how a module is asked, and how a reader ends its codes."""

import pytest

from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from croupier_drivers.sensors.modbus import Block
from tests.support.configs import sections, toml


def loaded(tmp_path, module, **changes):
    (path := tmp_path / "table.toml").write_text(toml(sections(sensors={"wiring": ["1.main"]} | module, **changes)))
    return load(path, TableConfig)


def test_a_module_over_tcp_with_its_inputs_in_registers(tmp_path):
    module = {"port": " Modbus-TCP://10.0.0.7:502/ ", "unit": 255, "function": 3, "first_input": 129, "parity": "even"}
    (bus,) = loaded(tmp_path, module).buses()
    assert (bus.port, bus.modules[0].block) == ("modbus-tcp://10.0.0.7:502", Block(255, 3, 129, 1))


@pytest.mark.parametrize(
    ("module", "shoe", "words"),
    [
        ({"unit": 255}, {}, "for Modbus TCP alone"),
        ({"function": 5}, {}, "function"),
        ({"first_input": -1}, {}, "first_input"),
        ({"first_input": 65535, "wiring": ["1.main", ""]}, {}, "past the last address"),
        ({"function": 4, "wiring": [""] * 126}, {}, "at most 125 registers"),
        ({"port": "modbus-tcp://io", "echo": True}, {}, "no echo"),
        *(
            ({"port": port}, {}, "modbus-tcp://host:502")
            for port in ("tcp://io:502", "modbus://io", "modbus-tcp://", "modbus-tcp://io:x", "modbus-tcp://io:502/1")
        ),
        ({"port": "10.0.0.7:502"}, {}, "with no protocol"),
        ({"port": "socket://io"}, {}, "socket://10.0.0.5:4001"),
        *(({}, {"port": port}, "host and TCP port") for port in ("rfc2217://io", "socket://io:x", "socket://io:70000")),
        ({}, {"port": "modbus-tcp://io:502"}, r"only \[\[sensors\]\]"),
        ({}, {"protocol": "beetek", "suffix": "tab"}, "Remove suffix"),
        ({}, {"suffix": "comma"}, "tab"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, module, shoe, words):
    with pytest.raises(ConfigError, match=words):
        loaded(tmp_path, module, shoe=shoe)
