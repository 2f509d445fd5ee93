// Forward kinematics: from the core's pose and the hinge angles to every link's transform.

import * as THREE from "three";

const vector = (values) => new THREE.Vector3(...values);

export class Skeleton {
  /** Each link carries the robot's rest coordinates to the ground's. */
  constructor({ boxes, hinges }) {
    this.root = new THREE.Group();
    this.links = [this.root];
    this.joints = hinges.map(({ parent, pivot, axis }) => {
      const link = new THREE.Group();
      this.links[parent].add(link);
      this.links.push(link);
      return { link, pivot: vector(pivot), axis: vector(axis) };
    });
    this.parts = boxes.map((box) => {
      const part = new THREE.Group();
      part.position.set(...box.centre);
      this.links[box.link].add(part);
      return part;
    });
  }

  pose(recording, seconds) {
    const { before, after, share } = recording.around(seconds);
    const rotation = (frame) => new THREE.Quaternion(...recording.rotations[frame]).normalize();
    this.root.position.set(...recording.sample(recording.positions, seconds));
    this.root.quaternion.slerpQuaternions(rotation(before), rotation(after), share);
    const angles = recording.sample(recording.angles, seconds);
    for (const [hinge, { link, pivot, axis }] of this.joints.entries()) {
      link.quaternion.setFromAxisAngle(axis, angles[hinge]);
      link.position.copy(pivot).applyQuaternion(link.quaternion).negate().add(pivot);
    }
  }
}
