// Joins basins into regions, in rounds: offerPasses twice, then spill, then flatten.
//
// Method: a minimum spanning forest, as in Cousty, Bertrand, Najman and Couprie, "Watershed cuts:
// minimum spanning forests and the drop of water principle", IEEE TPAMI 31(8), 2009. In each round
// every shallow region joins the one behind its lowest pass. The passes are never stored. A pixel
// offers its own to the regions that could spill over them, and one that offers none never will.
//
// `links` has the complement of each pixel's basin, and `regions` each basin's region. A region's
// floor is its lowest height, or with seeds minus its seed's label.

// How regions are told to be shallow. The kind is 0 for seeds, 1 for integers and 2 for floats.
#define RULE int kind, long wholeTolerance, float tolerance

inline float valueOf(int height) {
  return as_float(height < 0 ? -height | INT_MIN : height);
}

inline bool isShallow(int floor, int pass, RULE) {
  return kind == 0   ? floor == 0
         : kind == 1 ? (long) pass - floor <= wholeTolerance
                     : valueOf(pass) - valueOf(floor) <= tolerance;
}

// Whether the pass between two pixels belongs to the first. None to the background does.
inline bool owns(global const int* restrict heights, int pixel, int other) {
  return heights[other] < heights[pixel] || (heights[other] == heights[pixel] && other < pixel);
}

// `lowest` has two ints for each region: its lowest pass's height, and that pass's pixel.
inline void offer(volatile global int* lowest, int region, int height, int pixel, int settling) {
  if (!settling) {
    atomic_min(lowest + 2 * (size_t) region, height);
  } else if (lowest[2 * (size_t) region] == height) {
    atomic_min(lowest + 2 * (size_t) region + 1, pixel);
  }
}

// One work-item per basin, and the background's.
kernel void beginRegions(int first, int count, global int* restrict regions,
                         global uint* restrict parents, global int2* restrict lowest) {
  ITEM(basin);
  regions[basin] = basin;
  parents[basin] = ROOT;
  lowest[basin] = (int2) (INT_MAX, INT_MAX);
}

// One work-item per pixel of a list, or of the image if that is null. With `kept`, it finds each
// region's lowest height, and lists there the pixels that offered. Without, it settles the ties.
kernel void offerPasses(int first, int count, GRID, RULE, global const int* restrict list,
                        global const int* restrict heights, global const int* restrict links,
                        global const int* restrict regions, global const int* restrict floors,
                        volatile global int* lowest, global int* restrict kept,
                        volatile global int* tally) {
  ITEM(item);
  int pixel = list ? list[item] : item;
  int link = links[pixel];
  if (link == BACKGROUND) {
    return;
  }
  int sides = sidesOf(pixel, size);
  uint foreign = 0;
#pragma unroll
  for (int n = 0; n < NEIGHBOURS; n++) {
    int otherLink = links[NEIGHBOUR(pixel, sides, n)];
    foreign |= (uint) (otherLink != link && otherLink != BACKGROUND) << n;
  }
  if (!foreign) {
    return;
  }
  int height = heights[pixel];
  int own = regions[~link];
  int last = own;
  bool offered = false;
  for (; foreign; foreign &= foreign - 1) {
    int other = firstOf(foreign, pixel, neighbours);
    int region = owns(heights, pixel, other) ? regions[~links[other]] : own;
    if (region != own && region != last) {
      last = region;
      if (isShallow(floors[region], height, kind, wholeTolerance, tolerance)) {
        offer(lowest, region, height, pixel, !kept);
        offered = true;
      }
    }
  }
  if (last != own && isShallow(floors[own], height, kind, wholeTolerance, tolerance)) {
    offer(lowest, own, height, pixel, !kept);
    offered = true;
  }
  if (offered && kept) {
    kept[atomic_inc(tally + TAIL)] = pixel;
  }
}

// One work-item per basin. A region that was offered a pass joins the one behind it.
kernel void spill(int first, int count, GRID, global const int* restrict heights,
                  global const int* restrict links, global const int* restrict regions,
                  global const int2* restrict lowest, volatile global uint* parents) {
  ITEM(region);
  int pixel = lowest[region].y;
  if (pixel == INT_MAX) {
    return;
  }
  int own = regions[~links[pixel]];
  int sides = sidesOf(pixel, size);
  for (int n = 0; n < NEIGHBOURS; n++) {
    int other = NEIGHBOUR(pixel, sides, n);
    int behind = owns(heights, pixel, other) ? regions[~links[other]] : own;
    if (behind != own && (own == region || behind == region)) {
      uniteGlobal(parents, 0, own, behind);
      return;
    }
  }
}

// One work-item per basin. It gives each region the lowest of its floors, and clears the offers.
kernel void flatten(int first, int count, volatile global uint* parents,
                    global int* restrict regions, volatile global int* floors,
                    global int2* restrict lowest) {
  ITEM(basin);
  int root = findGlobal(parents, 0, basin);
  if (root != basin && regions[basin] == basin) {
    atomic_min(floors + root, floors[basin]);
  }
  regions[basin] = root;
  lowest[basin] = (int2) (INT_MAX, INT_MAX);
}

// One work-item per pixel, which gets its region, or its basin if `regions` is null. With
// `floors`, the regions that have a seed become 0, and it notes if any other is left.
kernel void paintRegions(int first, int count, global const int* restrict links,
                         global const int* restrict regions, global const int* restrict floors,
                         global int* restrict labels, volatile global int* tally) {
  ITEM(pixel);
  int basin = ~links[pixel];
  int region = regions ? regions[basin] : basin;
  int label = floors && floors[region] < 0 ? 0 : region;
  labels[pixel] = label;
  if (floors && label && !READ(tally + UNSEEDED)) {
    WRITE(tally + UNSEEDED, 1);
  }
}

// One work-item per pixel. It gets its seed's label, or its own label counts on from the highest.
kernel void paintSeeds(int first, int count, global const int* restrict links,
                       global const int* restrict regions, global const int* restrict floors,
                       int highest, global int* restrict labels) {
  ITEM(pixel);
  labels[pixel] = labels[pixel] ? labels[pixel] + highest : -floors[regions[~links[pixel]]];
}
