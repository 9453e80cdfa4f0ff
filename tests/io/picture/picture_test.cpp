#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numbers>

#include "base/random.hpp"
#include "geometry/tessellate.hpp"
#include "io/picture/light.hpp"
#include "io/picture/painter.hpp"
#include "io/picture/palette.hpp"
#include "io/picture/raster.hpp"

namespace stiction::picture {
namespace {

Camera random_camera(Random& random) {
  return {view_axes(random.uniform(-180, 180), random.uniform(-90, 90)), {}, 60, 200, 200};
}

double covered_area(const Raster& raster) {
  const auto pixels = std::count_if(raster.depths.begin(), raster.depths.end(),
                                    [](float depth) { return depth != far_away; });
  return static_cast<double>(pixels) / (raster.camera.scale * raster.camera.scale);
}

ShadedMesh box_mesh(const Vec3& half_size) { return shaded(tessellate(Part{Box{half_size}})); }

RC_GTEST_PROP(Raster, CoversTheProjectedAreaOfABox, (std::uint64_t seed)) {
  Random random(seed);
  const ShadedMesh mesh = box_mesh({1, 0.7, 0.5});
  const Camera camera = random_camera(random);
  Raster raster;
  draw_depths({{.reach = mesh.reach, .mesh = &mesh}}, camera, raster);
  const double area = dot(abs(camera.axes.z), Vec3{1.4, 2, 2.8});
  RC_ASSERT(std::abs(covered_area(raster) / area - 1) < 0.025);
}

RC_GTEST_PROP(Raster, SeesWhatARayFindsFirstAmongSpheres, (std::uint64_t seed)) {
  Random random(seed);
  std::vector<Item> items(12);
  for (Item& item : items) {
    item.pose.position = {random.uniform(-2, 2), random.uniform(-2, 2), random.uniform(-2, 2)};
    item.reach = random.uniform(0.1, 0.9);
  }
  const Camera camera = random_camera(random);
  Raster raster;
  draw_surfaces(items, camera, raster);
  for (int ray = 0; ray < 50; ++ray) {
    const auto x = static_cast<int>(random.uniform(0, camera.width));
    const auto y = static_cast<int>(random.uniform(0, camera.height));
    double nearest = infinity;
    for (const Item& item : items) {
      const Vec3 to_center = item.pose.position - camera.to_world({x + 0.5, y + 0.5, 0});
      const double along = dot(to_center, camera.axes.z);
      const double inside = item.reach * item.reach - norm_squared(to_center) + along * along;
      if (inside > 0) nearest = std::min(nearest, (along - std::sqrt(inside)) * camera.scale);
    }
    const double depth = raster.depths[raster.index(x, y)];
    RC_ASSERT(depth == nearest || std::abs(depth - nearest) < 1e-3);
  }
}

TEST(Raster, HitsEachPixelOfASheetOnceWhereItsTrianglesMeet) {
  // Seen from above, the shared edges pass exactly through the centres of pixels.
  const ShadedMesh fan = shaded({{{0, 0, 0}, {1, 1, 0}, {-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}},
                                 {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}}});
  Raster raster;
  draw_depths({}, {Mat3::identity(), {}, 100, 160, 160}, raster);
  std::vector<float> haze;
  draw_haze({{.reach = fan.reach, .mesh = &fan, .solid = false}}, raster, haze);
  EXPECT_GT(haze[0], 0);
  EXPECT_EQ(std::count(haze.begin(), haze.end(), haze[0]), 160 * 160);
}

TEST(Light, CastsTheEllipseOfASphereOnTheFloor) {
  const std::vector<Item> ball{{.pose = {{0, 0, 1}}, .reach = 0.5}};
  Raster scene;
  Raster shadows;
  draw_surfaces({}, {view_axes(0, 90), {}, 40, 300, 300}, scene);
  draw_depths(ball, {view_axes(70, 30), {0, 0, 1}, 300, 400, 400}, shadows);
  const Light light(scene, shadows, 1);
  double shaded_pixels = 0;
  for (int y = 0; y < 300; ++y) {
    for (int x = 0; x < 300; ++x) shaded_pixels += 1 - light.sun({x + 0.5, y + 0.5, 0}, {0, 0, -1});
  }
  EXPECT_NEAR(shaded_pixels / (40 * 40), std::numbers::pi * 0.5 * 0.5 / 0.5, 0.01);
}

TEST(ShadedMesh, IsSharpAtCreasesAndSmoothBetweenThem) {
  EXPECT_EQ(box_mesh({1, 2, 3}).vertices.size(), 24U);
  const ShadedMesh cylinder = shaded(tessellate(Part{Cylinder{1, 2}}));
  for (std::size_t at = 0; at < cylinder.vertices.size(); ++at) {
    const Vec3& point = cylinder.vertices[at];
    const Vec3& normal = cylinder.normals[at];
    EXPECT_LT(
        std::min(norm(normal - Vec3{point.x, point.y, 0}), norm(normal - Vec3{0, 0, point.z / 2})),
        1e-6);
  }
}

TEST(Palette, KeepsAFewColoursExactlyAndAGradientClosely) {
  Image image{256, 1};
  for (int level = 0; level < 256; ++level) image.pixels.push_back(to_pixel({level / 255.0, 0, 1}));
  Palette coarse({image}, 64);
  for (const Pixel& pixel : image.pixels) {
    EXPECT_NEAR(coarse.colours()[coarse.nearest(pixel)][0], pixel[0], 2);
  }
  image.pixels.resize(40);
  Palette fine({image}, 64);
  for (const Pixel& pixel : image.pixels) EXPECT_EQ(fine.colours()[fine.nearest(pixel)], pixel);
}

RC_GTEST_PROP(Spread, KeepsBothEndsWithinItsLimit, ()) {
  std::vector<FrameInfo> frames(*rc::gen::inRange(1, 500));
  for (std::size_t at = 0; at < frames.size(); ++at) frames[at].index = at;
  const auto most = *rc::gen::inRange<std::size_t>(2, 60);
  const std::vector<FrameInfo> kept = spread(frames, most);
  RC_ASSERT(kept.size() <= most && 2 * kept.size() >= std::min(most, frames.size()));
  RC_ASSERT(kept.front().index == 0 && kept.back().index == frames.back().index);
}

}  // namespace
}  // namespace stiction::picture
