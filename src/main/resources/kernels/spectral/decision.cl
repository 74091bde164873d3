// The decision on a pixel's scores: the class with the highest score wins, and the first on a tie.
//
// For one-versus-rest SVMs, the confidence is the best score less the second best. With `byAngle`,
// this is the spectral angle mapper (Kruse et al., "The spectral image processing system (SIPS)",
// Remote Sensing of Environment 44, 1993). Scores are then cosines less 1, and the confidence is
// the smallest angle.

// The arguments of a kernel that decides. Pixels are stored from index `first` on. codes[n] is what
// to store for class number n, in one byte, or in two if `wide`; with no codes it is n.
// `confidence` may be null. A pixel whose margin is below `reject`, or whose angle is above it,
// gets class number 0; NaN rejects none.
#define DECISION                                                                         \
  global uchar* classes, global float* confidence, long first, global const int* codes,  \
      int wide, int byAngle, float reject
#define PASS_DECISION classes, confidence, first, codes, wide, byAngle, reject

// The two highest scores so far, and the best one's class number, which is 0 for an invalid pixel.
typedef struct {
  float best;
  float second;
  int number;
} Ranking;

// A sample that is not finite spoils every score, so the first tells whether the pixel is valid.
Ranking rankFirst(float score) {
  Ranking ranking = {score, -INFINITY, isfinite(score) ? 1 : 0};
  return ranking;
}

Ranking rankNext(Ranking ranking, float score, int number) {
  ranking.second = fmax(ranking.second, fmin(ranking.best, score));
  if (score > ranking.best && ranking.number != 0) {
    ranking.best = score;
    ranking.number = number;
  }
  return ranking;
}

void storeClass(global uchar* classes, long at, int wide, int code) {
  if (wide) {
    ((global ushort*)classes)[at] = code;
  } else {
    classes[at] = code;
  }
}

void storeDecision(Ranking ranking, int pixel, DECISION) {
  bool valid = ranking.number != 0 && isfinite(ranking.best);
  float measure = ranking.best - ranking.second;
  bool rejected = measure < reject;
  if (byAngle) {
    // cos(a) - 1 = -2 sin^2(a / 2), which stays precise for small angles.
    measure = 2 * asin(sqrt(clamp(-0.5f * ranking.best, 0.0f, 1.0f)));
    rejected = measure > reject;
  }
  int number = valid && !rejected ? ranking.number : 0;
  storeClass(classes, first + pixel, wide, codes ? codes[number] : number);
  if (confidence) {
    confidence[first + pixel] = valid ? measure : NAN;
  }
}
