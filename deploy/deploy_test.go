// Package deploy checks the manifests without a cluster. It is a module of its
// own, so that fewest does not depend on Kubernetes.
package deploy

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

var binary = flag.String("fewest", "../bin/fewest", "the binary that runs the pods' commands")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// manifests are what kustomize makes of the keda folder, which includes the base.
type manifests struct {
	pods     map[string]core.PodTemplateSpec // by their workload's name
	claims   []string
	services []*core.Service
	scaler   *yaml.RNode
}

// build fails on any field that Kubernetes's types do not have.
func build(t *testing.T) manifests {
	t.Helper()
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), "keda")
	check(t, err)
	scheme := runtime.NewScheme()
	check(t, cmp.Or(core.AddToScheme(scheme), apps.AddToScheme(scheme)))
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()

	m := manifests{pods: map[string]core.PodTemplateSpec{}}
	for _, resource := range resources.Resources() {
		if resource.GetKind() == "ScaledObject" {
			m.scaler = &resource.RNode
			continue
		}
		object, _, err := decoder.Decode([]byte(resource.MustYaml()), nil, nil)
		check(t, err)
		switch object := object.(type) {
		case *core.Service:
			m.services = append(m.services, object)
		case *apps.Deployment:
			m.pods[object.Name] = object.Spec.Template
		case *apps.StatefulSet:
			m.pods[object.Name] = object.Spec.Template
			for _, claim := range object.Spec.VolumeClaimTemplates {
				m.claims = append(m.claims, claim.Name)
			}
		}
	}
	if len(m.pods) != 3 || len(m.services) != 2 || m.scaler == nil {
		t.Fatalf("there are %d workloads and %d services, and the scaler is %v", len(m.pods), len(m.services), m.scaler)
	}
	return m
}

// portFlag returns the flag that makes a container listen on its port of this name.
func portFlag(t *testing.T, c core.Container, name string) string {
	t.Helper()
	for _, port := range c.Ports {
		if at := slices.Index(c.Args, fmt.Sprint(":", port.ContainerPort)); port.Name == name && at > 0 {
			return c.Args[at-1]
		}
	}
	t.Fatalf("%v listens on no port named %q", c.Args, name)
	return ""
}

func TestTheManifestsAgreeWithEachOther(t *testing.T) {
	m := build(t)
	var addresses []string
	for _, service := range m.services {
		pod := m.pods[service.Name]
		if !labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels)) {
			t.Fatalf("the service %s does not select its pods", service.Name)
		}
		portFlag(t, pod.Spec.Containers[0], service.Spec.Ports[0].TargetPort.StrVal)
		addresses = append(addresses, fmt.Sprintf("nats://%s:%d", service.Name, service.Spec.Ports[0].Port))
	}
	for name, pod := range m.pods {
		c := pod.Spec.Containers[0]
		portFlag(t, c, c.LivenessProbe.TCPSocket.Port.StrVal)
		if len(pod.Spec.Containers) != 1 || c.Image == "" || c.Resources.Limits.Memory().IsZero() {
			t.Errorf("%s is not one container with an image and a limit on memory", name)
		}
		if at := slices.Index(c.Args, "--server"); at >= 0 && !slices.Contains(addresses, c.Args[at+1]) {
			t.Errorf("%s connects to %s, which is no service", name, c.Args[at+1])
		}
		for _, mount := range c.VolumeMounts {
			if !slices.Contains(m.claims, mount.Name) && !slices.ContainsFunc(pod.Spec.Volumes, func(v core.Volume) bool { return v.Name == mount.Name }) {
				t.Errorf("%s mounts %s, which is no volume", name, mount.Name)
			}
		}
	}
	if target, err := m.scaler.GetString("spec.scaleTargetRef.name"); err != nil || m.pods[target].Spec.Containers[0].Args[0] != "worker" {
		t.Errorf("the scaler's target is %q (%v)", target, err)
	}
}

// start runs a pod's command on loopback until the test ends, and waits until its
// readiness probe passes. It returns the addresses of its ports by name. Each secret's value is its key.
func start(t *testing.T, pod core.PodTemplateSpec, overrides ...string) map[string]string {
	t.Helper()
	c, addresses := pod.Spec.Containers[0], map[string]string{}
	for _, port := range c.Ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		addresses[port.Name] = listener.Addr().String()
		check(t, listener.Close())
		overrides = append(overrides, portFlag(t, c, port.Name), addresses[port.Name])
	}
	cmd := exec.CommandContext(t.Context(), *binary, slices.Concat(c.Args, overrides)...)
	cmd.Env, cmd.Stderr = []string{"FEWEST_CACHE_DIR=" + t.TempDir()}, t.Output()
	for _, variable := range c.Env {
		cmd.Env = append(cmd.Env, variable.Name+"="+variable.ValueFrom.SecretKeyRef.Key)
	}
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })

	probe := c.ReadinessProbe.HTTPGet
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if status, _ := call(t, "GET", addresses[probe.Port.StrVal]+probe.Path, "", ""); status == http.StatusOK {
			return addresses
		}
	}
	t.Fatalf("%v did not become ready", cmd.Args)
	return nil
}

// call returns the status 0 if nothing answers.
func call(t *testing.T, method, address, token, body string) (status int, reply string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+address, strings.NewReader(body))
	check(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(text)
}

func TestThePodsCommandsMakeAFleet(t *testing.T) {
	m := build(t)
	broker := start(t, m.pods["fewest-broker"], "--store", t.TempDir())
	worker := start(t, m.pods["fewest-worker"], "--server", broker["nats"])
	solve := start(t, m.pods["fewest-serve"], "--server", broker["nats"])["http"] + "/solve"

	if status, reply := call(t, "POST", solve, "auth-token", "103425786"); status != http.StatusOK || !strings.Contains(reply, `"DRD"`) {
		t.Errorf("with the token: %d %s", status, reply)
	}
	if status, _ := call(t, "POST", solve, "", "103425786"); status != http.StatusUnauthorized {
		t.Errorf("without the token: %d", status)
	}
	query, err := m.scaler.GetString("spec.triggers[0].metadata.query")
	check(t, err)
	_, metrics := call(t, "GET", worker["metrics"]+"/metrics", "", "")
	for _, name := range regexp.MustCompile(`fewest_\w+`).FindAllString(query, -1) {
		if !strings.Contains(metrics, "\n"+name) {
			t.Errorf("the scaler asks for %s, which a worker does not give", name)
		}
	}
}
