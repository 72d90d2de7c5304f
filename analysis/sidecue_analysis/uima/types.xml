<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <types>
    <typeDescription>
      <name>de.tudarmstadt.ukp.dkpro.core.api.metadata.type.DocumentMetaData</name>
      <description>Part of DKPro Core, but not of the type system that comes with dkpro-cassis.</description>
      <supertypeName>uima.tcas.DocumentAnnotation</supertypeName>
      <features>
        <featureDescription><name>documentTitle</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>documentId</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>documentUri</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>collectionId</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>documentBaseUri</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>isLastSegment</name><rangeTypeName>uima.cas.Boolean</rangeTypeName></featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>org.sidecue.Item</name>
      <description>The archive's item. Its metadata, in schema.org's terms and as it came, is JSON.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription><name>version</name><rangeTypeName>uima.cas.Integer</rangeTypeName></featureDescription>
        <featureDescription><name>item</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>metadata</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>original</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>org.sidecue.Layer</name>
      <description>One analyser's result as JSON, without its spans, texts and anchors, which are in the views.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription><name>position</name><rangeTypeName>uima.cas.Integer</rangeTypeName></featureDescription>
        <featureDescription><name>outline</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>org.sidecue.Span</name>
      <description>A span of a layer. Its features are JSON.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription><name>layer</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>features</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>org.sidecue.Anchor</name>
      <description>These characters are spoken or shown from start to stop, in media seconds.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription><name>start</name><rangeTypeName>uima.cas.Double</rangeTypeName></featureDescription>
        <featureDescription><name>stop</name><rangeTypeName>uima.cas.Double</rangeTypeName></featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
