// A tour of Kiln: makes sample images, runs the main operations on them, and shows the results.
//
// From the shell, to save a picture of each in a folder:  ./kiln macro macros/tour.ijm tour

folder = getArgument();
headless = getInfo("java.awt.headless");
if (folder == "" && headless == "true") folder = "tour";
if (folder != "") File.makeDirectory(folder);

// Division: take uneven illumination out of an image.
run("Kiln Sample Images", "sample=uneven");
run("Kiln Divide", "input=uneven divisor=flat type=float");
keep("uneven", "divide-input");
keep("uneven-divided", "divide");

// Objects: count touching nuclei, and measure each.
run("Kiln Sample Images", "sample=nuclei");
run("Kiln Segment", "input=nuclei channel=1");
print("device=" + value("device"));
print("components=" + value("components"));
if (folder != "") saveAs("Results", folder + "/segment.csv");
keep("nuclei", "segment-input");
keep("nuclei-labels", "segment");

// SIFT: find keypoints, then the turn between two views.
run("Kiln Sample Images", "sample=pair");
run("Kiln SIFT Detect", "input=moving max_keypoints=400" + file("picture", "sift.png"));
print("keypoints=" + value("keypoints"));
run("Kiln SIFT Match", "input=moving target=fixed model=rigid" + file("picture", "match.png"));
print("inliers=" + value("inliers"));

// Hyperspectral: train on the cube's named ROIs, and classify every pixel.
run("Kiln Sample Images", "sample=cube");
model = getDirectory("temp") + "kiln-tour-" + round(1e9 * random) + ".json";
run("Kiln Spectral Train", "input=cube components=10 model=[" + model + "]");
print("cv_accuracy=" + value("cv_accuracy"));
run("Kiln Spectral Classify", "input=cube model=[" + model + "]");
deleted = File.delete(model);
keep("cube-classes", "classify");

if (folder != "") print("The pictures are in " + folder + ".");

function value(name) {
    return call("kiln.app.Kiln.value", name);
}

// A key that saves a result in the folder, if there is one.
function file(key, name) {
    if (folder == "") return "";
    return " " + key + "=[" + folder + "/" + name + "]";
}

// Saves an image as it looks, if there is a folder.
function keep(title, name) {
    if (folder == "") return;
    selectImage(title);
    run("Duplicate...", "title=picture");
    run("RGB Color");
    saveAs("PNG", folder + "/" + name + ".png");
    close();
}
