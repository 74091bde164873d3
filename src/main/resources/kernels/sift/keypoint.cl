// A keypoint's record, as Keypoints.java reads it.

typedef struct __attribute__((aligned(16))) {
  int x;
  int y;
  int level;  // With the octave above OCTAVE_SHIFT bits.
  float offset_x;
  float offset_y;
  float sigma;
  float response;
  float angle;
} Keypoint;
