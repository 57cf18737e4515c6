"""The hexapod in MuJoCo: the same links, servos and time step, with MuJoCo's own contacts."""

import os
import time

import mujoco
import numpy as np
from mujoco import rollout

TICKS, SUBSTEPS = 500, 5


def leg_xml(number: int) -> str:
    place, side = (number, 1) if number < 3 else (5 - number, -1)
    x, y = -0.13 + 0.12 * place, side * (0.08 if place == 1 else 0.04)
    return f"""
      <body pos="{x} {y} 0" euler="0 0 {side * (np.pi / 2 + 0.3 * (1 - place))}">
        <joint name="j{number}0" axis="0 0 1" range="-1.5708 1.5708"/>
        <geom pos="0.03 0 0" size="0.03 0.01 0.01" mass="0.02"/>
        <body pos="0.06 0 0">
          <joint name="j{number}1"/>
          <geom pos="0.0425 0 0" size="0.0425 0.01 0.01" mass="0.184"/>
          <body pos="0.085 0 0">
            <joint name="j{number}2"/>
            <geom pos="0 0 -0.07" size="0.0125 0.0125 0.07" mass="0.04"/>
            <geom type="sphere" pos="0 0 -0.1275" size="0.025" mass="0" contype="1"/>
          </body>
        </body>
      </body>"""


def model_xml() -> str:
    servos = "".join(
        f'<position joint="j{leg}{joint}" kp="16" forcerange="-1.5 1.5"/>'
        for leg in range(6)
        for joint in range(3)
    )
    return f"""
    <mujoco>
      <compiler angle="radian"/>
      <option timestep="{0.01 / SUBSTEPS}"/>
      <default>
        <joint axis="0 -1 0" range="-0.7854 0.7854" damping="0.24" armature="0.002"/>
        <geom type="box" contype="0" conaffinity="0" friction="0.9"/>
      </default>
      <worldbody>
        <geom type="plane" size="0 0 1" conaffinity="1"/>
        <body pos="0 0 0.1525">
          <joint type="free" damping="0" armature="0" limited="false"/>
          <geom size="0.12 0.1 0.02" mass="1.031"/>
          {"".join(map(leg_xml, range(6)))}
        </body>
      </worldbody>
      <actuator>{servos}</actuator>
    </mujoco>"""


def controls(gaits: np.ndarray) -> np.ndarray:
    amplitude, phase, duty = np.moveaxis(np.rint(gaits.reshape(-1, 1, 12, 3) * 20) * 5, -1, 0)
    ticks, offsets = np.arange(TICKS)[:, None], np.arange(-10, 11)
    weights = np.exp(-(offsets**2) / 18) / np.exp(-(offsets**2) / 18).sum()
    high = sum(
        w * ((ticks + phase + j) % 100 < duty) for j, w in zip(offsets, weights, strict=True)
    )
    waves = amplitude / 100 * (2 * high - 1)
    hip, lift = -np.pi / 8 * waves[..., ::2], np.pi / 4 * waves[..., 1::2]
    return np.stack([hip, lift, -lift], axis=-1).reshape(-1, TICKS, 18).repeat(SUBSTEPS, axis=1)


def walk(gaits: np.ndarray) -> tuple[np.ndarray, float]:
    """The distances, and episodes per second on all cores. Making the controls is not timed."""
    model = mujoco.MjModel.from_xml_string(model_xml())
    workers = [mujoco.MjData(model) for _ in os.sched_getaffinity(0)]
    everything = mujoco.mjtState.mjSTATE_FULLPHYSICS
    start = np.empty(mujoco.mj_stateSize(model, everything))
    mujoco.mj_getState(model, workers[0], start, everything)
    targets = controls(gaits)
    began = time.perf_counter()
    states, _ = rollout.rollout(model, workers, start[None], targets)
    # A state is the time, and then the trunk's x.
    return states[:, -1, 1], len(gaits) / (time.perf_counter() - began)
